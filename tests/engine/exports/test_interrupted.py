"""An export that fails or is killed between two renames."""

import errno
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.exports.delivery import delivering
from engine.progress import SILENT, Progress
from tests.files import snapshot

SETS = [("a.tif", "a.qml"), ("a.shp", "a.dbf", "a.shx")]
KILLED = """
import os, sys
from pathlib import Path
from engine.exports.delivery import delivering
from tests.engine.exports.test_interrupted import deliver

def killed(source, place, replace=Path.replace, left=iter(range(int(sys.argv[2]), -1, -1))):
    replace(source, place)
    next(left) or os._exit(9)

Path.replace = killed
deliver(Path(sys.argv[1]), sys.argv[3:])
"""


def deliver(out, names, progress=SILENT):
    with delivering(out / names[0], overwrite=True, progress=progress) as delivery:
        for name in names:
            (delivery.folder / name).write_text(f"the new {name}")


def old_files(out, names):
    out.mkdir()
    for name in names:
        (out / name).write_text(f"old {name}")
    return snapshot(out)


def after_another_export(out, progress=SILENT):
    deliver(out, ["other.csv"], progress)
    (out / "other.csv").unlink()
    assert not list(out.glob(".*"))
    return snapshot(out)


def kill(out, names, renames):
    command = [sys.executable, "-c", KILLED, out, str(renames), *names]
    return subprocess.run(command, cwd=Path(__file__).parents[3], check=False).returncode


@pytest.mark.parametrize("names", SETS)
@pytest.mark.parametrize("lasting", [False, True])
def test_a_failed_rename_loses_no_old_file_and_is_told_truly(tmp_path, monkeypatch, names, lasting):
    replace = Path.replace
    for first in count():
        before, calls = old_files(out := tmp_path / str(first), names), count()

        def failing(source, place, calls=calls, first=first):
            if (call := next(calls)) == first or (lasting and call > first):
                raise OSError(errno.EIO, "The share has dropped")
            return replace(source, place)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", failing)
                deliver(out, names)
        except InputError as error:
            told = str(error)
        else:
            break
        assert ("Nothing was changed" in told) == (snapshot(out) == before)
        for name in names:
            place = (
                out / name if (out / name).exists() else Path(told.split("kept in ")[1].split(". ")[0], name)
            )
            assert place.read_text() == f"old {name}"
        assert after_another_export(out) == before
    assert first > len(names)


@pytest.mark.parametrize("names", SETS)
def test_after_a_kill_the_next_export_leaves_all_old_files_or_all_new(tmp_path, names):
    new = {Path(name): f"the new {name}".encode() for name in names}
    for renames in count():
        before = old_files(out := tmp_path / str(renames), names)
        assert kill(out, names, renames) == 9
        main = snapshot(out).get(Path(names[0]))
        if main == new[Path(names[0])]:
            assert after_another_export(out) == new
            break
        # A shapefile is absent rather than a mixture.
        assert main or (names[0] == "a.shp" and renames)
        assert after_another_export(out) == before
    assert renames > len(names)


def test_an_old_file_whose_place_was_taken_since_is_kept_in_plain_sight(tmp_path):
    old_files(out := tmp_path / "out", SETS[0])
    kill(out, SETS[0], 2)
    (out / "a.qml").write_text("made by hand since")
    told = []
    after_another_export(out, Progress(on_notice=told.append))
    [kept] = out.glob("scarpline-kept-*/old/a.qml")
    assert (kept.read_text(), (out / "a.qml").read_text()) == ("old a.qml", "made by hand since")
    assert str(kept.parents[1]) in str(told[0])


def test_a_running_export_is_not_taken_for_litter(tmp_path):
    with delivering(tmp_path / "a.csv", overwrite=False) as delivery:
        (delivery.folder / "a.csv").write_text("a")
        deliver(tmp_path, ["b.csv"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "b.csv"]


def test_litter_of_release_1_1_is_cleared_except_for_old_files(tmp_path):
    for folder, file in ((".scarpline-0000000a", "new/a.pdf"), (".scarpline-0000000b", "old-0")):
        (tmp_path / folder / "new").mkdir(parents=True)
        (tmp_path / folder / file).write_text("a")
        os.utime(tmp_path / folder, (0, 0))
    assert after_another_export(tmp_path) == {Path("scarpline-kept-0000000b/old-0"): b"a"}
