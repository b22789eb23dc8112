import csv
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import geopandas as gpd
import numpy as np
import pandas as pd
import pypdfium2
import pytest
import rasterio
from PIL import Image
from rasterio.warp import transform_bounds

from engine.exports import OutOfDateError, export
from engine.exports.details import default_title, letterhead
from engine.exports.report import background, summary
from engine.exports.report.composer import Composer
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.progress import SILENT
from engine.project import Project
from engine.report.content import Findings
from engine.report.tables import tabulate
from engine.steps.map.transfer import apply_model
from engine.workflow.kinds import MAP
from engine.workflow.registry import describe
from engine.workflow.runner import run_step, update
from tests.engine.exports.reading import pdf_pages
from tests.files import shapes_file, square

SECTIONS = [
    "Findings", "1. What is at risk", "2. Data", "3. Mapped landslides", "4. Limits", "Appendix 1. Methods",
    "Appendix 2. The zoning in numbers", "Appendix 3. Maps", "Appendix 4. Validation",
    "Appendix 5. The inventory in detail", "Appendix 6. Source and runout", "Appendix 7. References",
    "Appendix 8. Files, settings and fingerprints",
]  # fmt: skip


def docx_text(path):
    document = docx.Document(path)
    cells = (cell.text for table in document.tables for row in table.rows for cell in row.cells)
    return " ".join([*(paragraph.text for paragraph in document.paragraphs), *cells])


def headings(path):
    return [
        paragraph.text for paragraph in docx.Document(path).paragraphs if paragraph.style.name == "Heading 1"
    ]


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.fixture(scope="module")
def handover(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handover") / "for the district"
    export(Project.open(demo, read_only=True), "handover", folder)
    return folder


def test_the_demo_ends_with_a_whole_report(demo):
    pages, project = pdf_pages(demo / "report.pdf"), Project.open(demo, read_only=True)
    assert all("Synthetic data" in page for page in pages)
    assert f"{MAP.read(project['susceptibility']).score.auroc:.2f}" in pages[1]
    for section in SECTIONS[1:]:
        number = int(re.search(rf"{re.escape(section)} (\d+)", pages[1])[1])
        assert section in pages[number - 1]


def test_pdf_and_word_say_the_same(demo, handover):
    pdf, word = (
        squeezed(" ".join(pdf_pages(handover / "report.pdf"))),
        squeezed(docx_text(handover / "report.docx")),
    )
    project = Project.open(demo, read_only=True)
    for name in ("parts", "model", "susceptibility", "reach", "exposure"):
        for said in (describe(project, project[name]).headline, project[name].identity):
            assert squeezed(said) in pdf
            assert squeezed(said) in word
    assert headings(handover / "report.docx") == SECTIONS
    document = docx.Document(handover / "report.docx")
    assert len(document.inline_shapes) == len(set(re.findall(r"Figure\d+\.", pdf))) > 5
    assert "Synthetic data" in document.sections[0].header.paragraphs[0].text


def test_a_command_draws_the_same_pictures_with_its_worker(demo, handover, tmp_path):
    command = [sys.executable, "main.py", "export", demo, "report", tmp_path / "report.pdf"]
    subprocess.run(
        command, cwd=Path(__file__).parents[3], env=os.environ | {"SCARPLINE_THREADS": "2"}, check=True
    )
    in_pdf = [
        picture.get_bitmap().to_pil()
        for page in pypdfium2.PdfDocument(tmp_path / "report.pdf")
        for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    ]
    document = docx.Document(handover / "report.docx")
    files = [document.part.related_parts[key].blob for key in document.element.xpath("//a:blip/@r:embed")]
    for ours, file in zip(in_pdf, files, strict=True):
        expected = Image.open(io.BytesIO(file))
        difference = np.abs(np.asarray(ours.convert("RGB"), int) - np.asarray(expected))
        assert difference.max() <= (0 if expected.format == "PNG" else 4)


def test_sections_without_a_result_are_left_out(cli, plain, tmp_path):
    cli("export", plain, "report", tmp_path / "report.docx")
    assert headings(tmp_path / "report.docx") == [
        "Findings",
        "1. Data",
        "2. Mapped landslides",
        "3. Limits",
        "Appendix 1. Files, settings and fingerprints",
    ]


def test_every_column_of_figures_groups_its_thousands():
    frame = pd.DataFrame({"Year": [2005, 2006], "Median": [1200, 8], "Most": [39_000.5, 4]})
    assert tabulate("", "", frame).rows == (("2005", "1,200", "39,000.5"), ("2006", "8", "4.0"))


def test_names_stay_text(cli, own, tmp_path):
    title = "<b>**Cost**</b> {nb} $5 & [a](b) Оползни"
    add_file(
        own, "area", shapes_file(tmp_path / "a.gpkg", [square(0, 0, 500)]), AddOptions(name="<i>=1+1</i>")
    )
    run_step(own, "describe")
    own.amend(details={"title": title, "office": "Survey\x0b\x00office"})
    for name in ("report.pdf", "report.docx"):
        cli("export", own.folder, "report", tmp_path / name)
    for text in (" ".join(pdf_pages(tmp_path / "report.pdf")), docx_text(tmp_path / "report.docx")):
        for part in (title, "<i>=1+1</i>", "Survey office"):
            assert squeezed(part) in squeezed(text)


def test_the_appendix_gives_the_settings_and_seed_that_were_used(own):
    run_step(own, "describe", {"radius": 250, "volume_exponent": 1.3}, name="my sizes", seed=5)
    composer = Composer(own, SILENT)
    background.methods(composer)
    background.provenance(composer)
    assert "250 m" in dict(composer.blocks[1].pairs)["Describe the inventory"]
    [(name, settings, seed)] = composer.blocks[-2].rows
    assert (name, seed) == ("my sizes", "5")
    assert "250 m" in settings and "1.3" in settings


def test_the_handover_lists_every_file_and_has_every_format(handover):
    with (handover / "contents.csv").open(encoding="utf-8-sig", newline="") as file:
        listed = {row["File"] for row in csv.DictReader(file)}
    files = {path.relative_to(handover).as_posix() for path in handover.rglob("*") if path.is_file()}
    assert listed == files - {"contents.csv"}
    wanted = "tif qml gpkg shp geojson kmz mbtiles csv xlsx png svg pdf docx json txt"
    assert {name.rsplit(".", 1)[1] for name in files} >= set(wanted.split())
    assert {"sheets/susceptibility.pdf", "gis/susceptibility.zones.gpkg", "gis/inventory.gpkg"} <= files
    assert {"phone/zoning.mbtiles", "google-earth/zoning.kmz"} <= files
    assert (handover / "contents.csv").read_text("utf-8-sig").splitlines()[1].startswith("zoning.pdf,")
    assert "gis/slope.tif" not in files
    for path in handover.glob("gis/*.tif"):
        with rasterio.open(path) as raster:
            assert raster.read(masked=True).count()
    for path in (*handover.glob("*/*.gpkg"), *handover.glob("*/*.shp"), *handover.glob("*/*.geojson")):
        assert len(gpd.read_file(path, layer=0))


def test_a_new_handover_leaves_no_old_result_and_keeps_the_users_files(cli, local, tmp_path):
    folder = tmp_path / "handover"
    assert "local coordinates" in cli("export", local, "handover", folder, "--factors").err
    assert (folder / "gis" / "dem.tif").is_file()
    (folder / "gis" / "mine.txt").write_text("notes")
    assert "already contains files" in cli("export", local, "handover", folder, status=2).err
    cli("export", local, "handover", folder, "--overwrite")
    assert sorted(path.name for path in (folder / "gis").iterdir()) == ["inventory.gpkg", "mine.txt"]
    assert "google-earth" not in (folder / "README.txt").read_text("utf-8-sig")


def test_the_findings_give_no_other_model_s_score_for_the_map(demo, tmp_path):
    with Project.open(shutil.copytree(demo, tmp_path / "copy")) as project:
        run_step(project, "exposure", {"against": "both"})
        project.remove("zoning")
        apply_model(project, demo, name="theirs")
        export(project, "sheet", tmp_path / "sheet.pdf")
        composer = Composer(project, SILENT)
        summary.findings(composer, letterhead(project, composer.main))
    answers = dict(pair for block in composer.blocks if isinstance(block, Findings) for pair in block.pairs)
    assert "its score is not valid here" in answers["The ranking of slopes"]
    assert "not on the main map of this report" in answers["What is at risk"]
    assert "trained in another area" in pdf_pages(tmp_path / "sheet.pdf")[0]


def test_a_side_result_that_is_out_of_date_is_left_out_and_named(cli, own, tmp_path):
    old = run_step(own, "describe")[0]
    add_file(own, "inventory", shapes_file(tmp_path / "b.gpkg", [square(50, 50)]), AddOptions(replace=True))
    told = cli("export", own.folder, "handover", folder := tmp_path / "all").err
    text, named = docx_text(folder / "report.docx"), "out of date: 'description'"
    assert named in told and named in text and old.identity not in text
    assert not list(folder.rglob("description*"))


def test_a_map_that_is_out_of_date_holds_up_the_report(demo, tmp_path):
    with Project.open(shutil.copytree(demo, tmp_path / "copy")) as project:
        project.remove("geology")
        for name, target in (("report", "report.pdf"), ("handover", "all")):
            with pytest.raises(OutOfDateError) as refusal:
                export(project, name, tmp_path / target)
            assert {"susceptibility", "reach"} <= set(refusal.value.names)


def test_a_failed_test_warns_on_every_page_even_once_it_is_out_of_date(demo, tmp_path):
    with Project.open(shutil.copytree(demo, tmp_path / "copy")) as project:
        values = read_raster(project.path(project["susceptibility"]))
        safest = np.argwhere(values < np.nanquantile(values, 0.3))
        points = gpd.points_from_xy(*project.grid.centres(*safest[:: len(safest) // 80].T))
        gpd.GeoDataFrame(geometry=points, crs=project.grid.crs).to_file(tmp_path / "later.gpkg")
        add_file(project, "inventory", tmp_path / "later.gpkg")
        run_step(project, "test", {"inventory": "later"})
        assert "on the landslides of 'later'" in letterhead(project, project["reach"]).warning
        assert "guessing" not in letterhead(project, project["inventory"]).warning
        project.remove("later")
        update(project, SILENT, "susceptibility")
        export(project, "report", tmp_path / "report.pdf")
    warning = squeezed("Do not base decisions on this map until 'test' is updated")
    pages = [squeezed(page) for page in pdf_pages(tmp_path / "report.pdf")]
    assert all(warning in page for page in pages)
    assert squeezed("The test failed") in pages[1] and squeezed("the zones do not predict") in pages[1]
    assert squeezed("keeps its zone") not in pages[1]


def test_without_a_title_the_report_is_headed_by_where_the_area_lies(own, local):
    west, south, east, north = transform_bounds(own.grid.crs, "EPSG:4326", *own.grid.bounds)
    own.amend(title=own.folder.name)
    where = f"The area around {(south + north) / 2:.2f}° N, {(west + east) / 2:.2f}° E"
    assert letterhead(own, own["dem"]).title == where
    assert default_title(Project.open(local, read_only=True)) == "The study area"


def test_before_any_map_the_report_is_of_the_inventory_that_steps_would_take(own, tmp_path):
    add_file(own, "inventory", shapes_file(tmp_path / "more.gpkg", [square(500, 20)]))
    run_step(own, "combine")
    assert [item.name for item in Composer(own, SILENT).inventories] == ["combined"]
