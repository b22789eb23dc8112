import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine.errors import Cancelled, InputError, ProjectError
from engine.exports import export
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.user_vectors import read_user_vectors
from engine.progress import Progress
from engine.project import Project, safe_writes
from engine.text import tr
from engine.text.languages import load_language
from engine.workflow.runner import run_step
from tests.engine.exports.plain import NAMES
from tests.files import shapes_file, snapshot, square


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("there", "name", "file"),
    [("a.tif", "dem", "a.tif"), ("a.qml", "dem", "a.tif"), ("a.dbf", "inventory", "a.shp")],
)
def test_no_file_is_replaced_unasked(cli, plain, out, there, name, file):
    (out / there).write_text("mine")
    told = cli("export", plain, name, out / file, status=2).err
    assert f"{there} already exists" in told
    assert "--overwrite" in told
    assert snapshot(out) == {Path(there): b"mine"}
    cli("export", plain, name, out / file, "--overwrite")
    assert (out / there).read_bytes() != b"mine"


def test_replacing_drops_what_a_gis_kept_about_the_old_file(cli, plain, out):
    for name in ("a.tif", "a.tif.ovr", "a.tif.aux.xml", "a.txt"):
        (out / name).write_text("old")
    cli("export", plain, "dem", out / "a.tif", "--overwrite")
    assert sorted(path.name for path in out.iterdir()) == ["a.qml", "a.tif", "a.txt"]


@pytest.mark.parametrize("place", ["items/a.json", ".work/a.json", "items/new/deeper/a.json"])
def test_nothing_is_written_into_the_projects_storage(cli, plain, place):
    before = snapshot(plain)
    assert "own data folders" in cli("export", plain, "dem", plain / place, "--overwrite", status=2).err
    assert "is a project" in cli("export", plain, "handover", plain, "--overwrite", status=2).err
    assert snapshot(plain) == before


def test_a_project_that_is_open_elsewhere_can_be_exported(cli, own, out):
    told = cli("export", own.folder, "dem", out / "new" / "folder" / "a.tif", "--office", "Survey").err
    assert (out / "new" / "folder" / "a.tif").is_file()
    assert "not saved" in told


@pytest.mark.parametrize("suffix", [".gpkg", ".shp", ".geojson"])
def test_signs_in_a_path_are_part_of_its_name(cli, plain, out, monkeypatch, suffix):
    monkeypatch.chdir(out)
    project = shutil.copytree(plain, out / "Urgent! #1" / "project")
    cli("export", project, "inventory", target := project.parent / f"now!;%20 汶.v2{suffix}")
    assert read_user_vectors(target)["name"][1] == NAMES[0]
    assert [path.name for path in out.iterdir()] == ["Urgent! #1"]


def test_an_out_of_date_result_is_refused_in_every_form(cli, own, out, tmp_path):
    run_step(own, "describe")
    add_file(own, "inventory", shapes_file(tmp_path / "b.gpkg", [square(50, 50)]), AddOptions(replace=True))
    own.close()
    for arguments in (
        ("description", out / "a.tif"),
        ("description", out / "a.json"),
        ("sheet", out / "a.pdf", "--map", "description"),
    ):
        told = cli("export", own.folder, *arguments, status=2).err
        assert "'description' is out of date. 'inventory' has changed" in told
        assert "scarpline update" in told
    assert not list(out.iterdir())
    cli("update", own.folder)
    cli("export", own.folder, "description", out / "a.tif")


def test_a_file_that_is_open_in_qgis_is_left_alone(cli, plain, out):
    (out / "a.gpkg").write_text("old")
    (out / "a.gpkg-wal").write_text("unsaved")
    assert (
        "open in another program"
        in cli("export", plain, "inventory", out / "a.gpkg", "--overwrite", status=2).err
    )
    assert (out / "a.gpkg").read_text() == "old"


def test_one_locked_sidecar_leaves_all_the_old_files(plain, out, monkeypatch):
    for suffix in (".shp", ".shx", ".dbf"):
        (out / f"a{suffix}").write_text("old")
    before, rename = snapshot(out), Path.replace

    def locked(source, place):
        if source == out / "a.shx":
            raise PermissionError(errno.EACCES, "The file is in use")
        return rename(source, place)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(safe_writes, "WAIT_SECONDS", 0)
    with pytest.raises(InputError, match="Close it if it is open"):
        export(Project.open(plain, read_only=True), "inventory", out / "a.shp", overwrite=True)
    assert snapshot(out) == before


def test_a_read_only_folder_gets_a_message(cli, plain, out, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert "not read-only" in cli("export", plain, "dem", out / "a.tif", status=2).err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_gets_a_message_and_leaves_the_old_file(plain, out):
    """A limit on file size fails a write just as a full disk does."""
    cases = [("dem", ".tif"), ("dem", ".mbtiles"), ("dem", ".kmz")]
    cases += [("inventory", suffix) for suffix in (".gpkg", ".shp", ".geojson", ".xlsx", ".csv")]
    for _, suffix in cases:
        (out / f"a{suffix}").write_text("old")
    before = snapshot(out)
    script = (
        "import resource, sys\nfrom main import main\nfrom engine.figures.fonts import families\nfamilies()\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))\n"
        f"print([main(['export', sys.argv[1], name, sys.argv[2] + end, '--overwrite']) for name, end in {cases}])"
    )
    command = [sys.executable, "-B", "-c", script, plain, out / "a"]
    done = subprocess.run(command, cwd=Path(__file__).parents[4], capture_output=True, text=True, check=False)
    assert done.stdout.strip() == str([2] * len(cases)), done.stderr
    assert done.stderr.count("free space") == len(cases)
    assert "Traceback" not in done.stderr
    assert snapshot(out) == before


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("dem", "a.tif"),
        ("rocks", "a.gpkg"),
        ("dem", "a.mbtiles"),
        ("inventory", "a.xlsx"),
        ("handover", "all"),
    ],
)
def test_cancel_leaves_nothing_behind(plain, out, name, file):
    def cancel_once_begun(fraction, text):
        if any(path.is_file() for path in out.rglob("*")) or fraction > 0 or name == "inventory":
            progress.stop.set()

    progress = Progress(cancel_once_begun)
    with pytest.raises(Cancelled):
        export(Project.open(plain, read_only=True), name, out / file, progress=progress)
    assert not list(out.iterdir())


def test_a_late_refusal_is_in_the_users_language_and_not_hidden_by_the_first_attempt(plain, out, monkeypatch):
    def refuse(*_):
        raise ProjectError(tr("Choose another place."))

    monkeypatch.setattr("engine.io.mbtiles.png_bytes", refuse)
    project, spanish = Project.open(plain, read_only=True), load_language("es", pytest.fail)
    with pytest.raises(ProjectError, match="Choose another place"):
        export(project, "dem", out / "a.mbtiles", language=spanish)
    assert not list(out.iterdir())
