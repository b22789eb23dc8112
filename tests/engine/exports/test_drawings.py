import shutil

import shapely

from engine.editing import Editor
from engine.editing.drawings import start_drawing
from engine.exports import export
from engine.inventory import edits
from engine.project import Project
from engine.workflow.runner import run_step
from tests.engine.exports.reading import pdf_pages


def test_a_handover_holds_the_scarps_and_says_what_was_traced(local, tmp_path):
    with Project.open(shutil.copytree(local, tmp_path / "local")) as project:
        left, bottom, right, top = shapely.box(*project.grid.bounds).buffer(-50).bounds
        line = shapely.LineString([(left, bottom), (right, top)])
        Editor(project, start_drawing(project, "lines").name).apply(edits.draw(line, type="scarp"))
        Editor(project, start_drawing(project, "faults").name).apply(edits.draw(line))
        run_step(project, "trace")
        export(project, "handover", tmp_path / "out")
    assert (tmp_path / "out" / "shapefiles" / "scarps-and-cracks.shp").exists()
    assert "was traced by hand" in " ".join(" ".join(pdf_pages(tmp_path / "out" / "report.pdf")).split())
