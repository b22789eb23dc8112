"""The report as a planner reads it, and what the office adds to it."""

import re
import shutil

import docx
import geopandas as gpd
import pytest
import shapely
from PIL import Image

from engine.editing.overrides import add_overrides
from engine.exports import OutOfDateError, export
from engine.exports.office import save_office_text
from engine.exports.report import compose
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.progress import SILENT
from engine.project import Project
from engine.project.items import Credit
from engine.report import pictures
from engine.report.content import Heading, Tabulation
from engine.text import without_hints
from engine.text.messages import load_phrases
from engine.text.phrases.imports import MANY_CLASSES
from engine.workflow.runner import update
from tests.engine.exports.reading import pdf_pages
from tests.files import shapes_file, square

REASON = "Open cracks <b>above</b> the school"


@pytest.fixture(scope="module")
def zoned(demo, tmp_path_factory):
    with Project.open(shutil.copytree(demo, tmp_path_factory.mktemp("zoned") / "copy")) as project:
        x, y = shapely.box(*project.grid.bounds).centroid.coords[0]
        add_overrides(
            project, [shapely.box(x, y, x + 200, y + 100)], "High", REASON, "The geologist", "2020-05-06"
        )
        update(project)
        details = {
            "number": "LZ-4",
            "revision": "B",
            "setting": "Steep.\n\nWet.",
            "conclusions": "Inspect first.",
        }
        save_office_text(project, details, {"dem": Credit(source="The survey", date="2006 to 2011")})
    return Project.open(project.folder, read_only=True)


@pytest.fixture(scope="module")
def report(zoned):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pictures, "rendered", lambda *_: Image.new("RGB", (1, 1)))
        return compose(zoned, SILENT)


def rows(report, title):
    return next(
        block.rows for block in report.blocks if isinstance(block, Tabulation) and title in block.title
    )


def test_two_pages_of_findings_are_about_the_zoning(zoned, tmp_path):
    pages = [
        " ".join(page.split()) for page in pdf_pages(export(zoned, "report", tmp_path / "report.pdf")[0])
    ]
    for said in ("Landslide zoning report", "Figure 1. Landslide zoning", "Build with normal care"):
        assert said in pages[0]
    for said in ("are exposed", "keeps its zone", "by hand in 1 place", "Inspect first.", "Approved by"):
        assert said in pages[1]
    assert "1. Regional setting Steep. Wet." in pages[2]
    assert all("No. LZ-4, revision B" in page for page in pages)
    appendix = next(n for n, page in enumerate(pages) if "This section is for specialists" in page)
    assert zoned["zoning"].identity not in " ".join(pages[:appendix])
    assert zoned["zoning"].identity in " ".join(pages[appendix:])


def test_the_shares_add_up_and_are_those_of_the_polygons(zoned, report):
    zones = gpd.read_file(zoned.path(zoned["zoning"], "zoning.gpkg"))
    areas = zones.area.groupby(zones["label"]).sum()
    shares = {row[0]: 0 if row[2] == "<1" else int(row[2]) for row in rows(report, "What to do in each zone")}
    assert sum(shares.values()) == 100
    for label in ("Low", "Moderate", "High"):
        assert shares[label] == pytest.approx(100 * areas[label] / areas.sum(), abs=1)
        assert f"{shares[label]}% is {label}" in report.blocks[1].text


def test_overrides_and_sources_are_listed(report):
    assert rows(report, "Every override")[0][:6] == ("1", "High", REASON, "The geologist", "2020-05-06", "2")
    credits = {row[0]: row[-2:] for row in rows(report, "Data used")}
    assert credits["dem"] == ("The survey", "2006 to 2011")
    assert credits["inventory"] == ("Not stated", "Not stated")


def test_it_holds_no_instructions_and_no_false_precision(report):
    assert not re.search(
        r"scarpline run|--[a-z]|±|things? at risk\.|Check |train (again|without)", report.text
    )
    for title in ("Sizes and slopes", "Measurements of the landslides"):
        assert not any("." in cell for row in rows(report, title) for cell in row)
    assert "The lines are 95% intervals" in report.text


def test_a_notice_keeps_its_hint_outside_the_report():
    with without_hints():
        assert str(MANY_CLASSES(name="soil")) == "soil has unusually many classes."
    assert str(MANY_CLASSES(name="soil")).endswith("add it as a measured factor.")
    assert not [key for key, (text, _) in load_phrases().items() if "(--" in text]


def test_long_conclusions_get_a_section_and_word_has_the_same_pages(zoned, tmp_path):
    project = zoned.view()
    details = project.manifest.details | {"conclusions": "A long story. " * 300}
    project.manifest = project.manifest.model_copy(update={"details": details})
    document = docx.Document(export(project, "report", tmp_path / "report.docx")[0])
    breaks = [one.text for one in document.paragraphs if one.paragraph_format.page_break_before]
    assert breaks == ["Who and what is exposed", "1. Regional setting", "Appendix 1. Methods"]
    assert [one.text for one in document.paragraphs if "Conclusions" in one.text] == ["2. Conclusions"]


def test_a_zoning_that_lacks_an_override_holds_up_the_report(zoned, tmp_path):
    with Project.open(shutil.copytree(zoned.folder, tmp_path / "copy")) as project:
        add_overrides(project, [shapely.box(*project.grid.bounds)], "High", "All of it", "The geologist")
        with pytest.raises(OutOfDateError, match="'zoning'"):
            compose(project, SILENT)


def test_the_command_keeps_the_text_and_outdates_nothing(cli, demo, tmp_path):
    folder, file = shutil.copytree(demo, tmp_path / "copy"), tmp_path / "field.txt"
    file.write_text("Two days in Балакот.", "utf-8-sig")
    cli(
        "details",
        folder,
        "--number",
        "7",
        "--fieldwork-file",
        file,
        "--layer",
        "dem",
        "--source",
        "The survey",
    )
    cli("details", folder, "--layer", "dem", "--date", "2011", "--number", "")
    assert re.search(r"dem +The survey; 2011", cli("details", folder).out)
    project = Project.open(folder, read_only=True)
    assert project.manifest.details["fieldwork"] == "Two days in Балакот."
    assert "number" not in project.manifest.details
    assert not project.stale()


def test_bad_details_change_nothing(cli, plain, tmp_path):
    folder, file = shutil.copytree(plain, tmp_path / "copy"), tmp_path / "notes.docx"
    file.write_bytes(b"PK\x03\x04\x00\xff")
    before = (folder / "project.scarpline").read_bytes()
    for said, *words in (
        ("cannot be read as text", "--setting-file", file),
        ("belongs to a layer", "--source", "The survey"),
        ("has no item named", "--layer", "nowhere", "--date", "2011"),
        ("limit is 500", "--layer", "dem", "--source", "x" * 501),
    ):
        assert said in cli("details", folder, "--number", "7", *words, status=2).err
    assert (folder / "project.scarpline").read_bytes() == before


def test_a_source_lasts_until_another_file_takes_the_place(own, tmp_path):
    def replace(file):
        path = shapes_file(tmp_path / file, [square(0, 0, 500)])
        add_file(own, "area", path, AddOptions(name="area", replace=bool(own.get("area"))))
        return own["area"].credit.source

    replace("a.gpkg")
    save_office_text(own, {}, {"area": Credit(source="The survey")})
    assert [replace("a.gpkg"), replace("b.gpkg")] == ["The survey", ""]
    assert Heading("1. Data") in compose(own, SILENT).blocks
