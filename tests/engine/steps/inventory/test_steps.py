import json

import geopandas as gpd
import pytest
from PIL import ExifTags, Image
from pyproj import Transformer
from shapely import Point, box

from engine.editing import Editor, start_inventory
from engine.editing.dismissals import set_dismissed
from engine.errors import InputError
from engine.figures import theme
from engine.figures.content import Plot
from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.inventory import ID, edits
from engine.io.vector import read_vectors
from engine.workflow.kinds import DOUBTS, INVENTORY, STATISTICS
from engine.workflow.registry import describe, get_step, present
from engine.workflow.runner import run_step
from tests.real_data import data_set


def shown(project, item):
    """The result's tables by key, after drawing its plots and wording its method."""
    assert get_step(item.recipe.step).method(project, item)
    content = present(project, item)
    with theme.themed():
        for plot in (part for part in content if isinstance(part, Plot)):
            theme.draw(plot).draw_without_rendering()
    return {part.key: part.frame.to_numpy().tolist() for part in content if not isinstance(part, Plot)}


def test_describe_on_the_command_line(project, cli, tmp_path):
    project.close()
    cli("run", project.folder, "describe")
    cli("export", project.folder, "description", tmp_path / "out.gpkg")
    first = gpd.read_file(tmp_path / "out.gpkg", layer=0).iloc[0]
    measures = ["area_m2", "length_m", "width_m", "relief_m", "slope_deg", "aspect_deg", "volume_m3"]
    assert first[measures].tolist() == pytest.approx(
        [4000, 100, 40, 50, 26.6, 180, 0.074 * 4000**1.45], abs=0.1
    )
    assert json.loads(cli("show", project.folder, "description", "--json").out)["count"] == 3
    assert "Year, Type" in cli("run", project.folder, "describe", "--type-field", "kind", status=2).err


def test_counts_join_spellings_and_take_the_forms_date_first(project):
    editor = Editor(project, "inventory")
    editor.apply(editor.typed([1], "date", "May 1999"))
    tables = shown(project, run_step(project, "describe")[0])
    assert tables["by-type"] == [["Flow", 2, 0.014], ["Unknown", 1, 0.001]]
    assert [row[:2] for row in tables["by-year"]] == [["1999", 1], ["2005", 1], ["2010", 1]]


def test_points_are_described_and_a_doubtful_year_is_asked_about(project, add_inventory):
    add_inventory(project, "points", [Point(50, 50), Point(90, 90)], date=["08/05/12", "09/06/11"])
    with pytest.raises(InputError) as raised:
        run_step(project, "describe", {"inventory": "points"})
    assert raised.value.field == "date_order"
    (item,) = run_step(project, "describe", {"inventory": "points", "date_order": "year-first"})
    assert "sizes are unknown" in describe(project, item).verdict
    assert [row[0] for row in shown(project, item)["by-year"]] == ["2008", "2009"]


def test_an_empty_inventory_has_no_doubts_and_no_description(project):
    name = start_inventory(project).name
    assert shown(project, run_step(project, "check", {"inventory": name})[0]) == {"doubts": []}
    with pytest.raises(InputError, match="no landslides yet"):
        run_step(project, "describe", {"inventory": name})


def test_a_kept_doubt_stays_away_until_its_landslide_changes(project):
    editor = Editor(project, "inventory")
    editor.apply(edits.draw(editor.features[2].shape.buffer(-2)))
    (item,) = run_step(project, "check")
    assert shown(project, item)["doubts"] == [["Duplicate", 4, "100% of it is also landslide 2."]]
    set_dismissed(project, "inventory", list(read_vectors(project.path(item))["mark"]))
    assert DOUBTS.read(run_step(project, "check")[0]).doubts == 0
    editor.apply(edits.set_shape(editor.features, 4, editor.features[4].shape.buffer(1), "Move"))
    assert DOUBTS.read(run_step(project, "check")[0]).doubts == 1


def test_combining_keeps_each_landslide_once_with_all_that_is_known(project, add_inventory):
    shapes = [Point(610, 620), box(302, 300, 400, 404), box(100, 100, 140, 200), Point(900, 900)]
    add_inventory(
        project,
        "field",
        shapes,
        YEAR=[None, 2005, 2020, 2020],
        TYPE=["fall", "slide", None, None],
        depth="deep",
    )
    (item,) = run_step(project, "combine")
    found = read_vectors(project.path(item)).set_index(ID)
    assert found.index.tolist() == [1, 2, 3, 1_000_003, 1_000_004]
    assert found.loc[[2, 3], ["Type", "depth"]].to_numpy().tolist() == [["flow ", "deep"], ["fall", "0.1"]]
    assert found.area[[2, 3]].tolist() == [10_000, 800]
    assert shown(project, item)["duplicates"] == [["field", 1, "inventory", 3], ["field", 2, "inventory", 2]]
    assert INVENTORY.read(run_step(project, "combine", {"join_duplicates": False})[0]).count == 7
    assert INVENTORY.read(run_step(project, "combine", {"where": "year >= 2010"})[0]).count == 3


def photo(path, x=None, y=None, colour="red"):
    tags = Image.Exif()
    if x is not None:
        longitude, latitude = Transformer.from_crs(32645, 4326, always_xy=True).transform(
            500_000 + x, 3_000_000 + y
        )
        parts = [
            (float(int(angle)), float(int(angle * 60 % 60)), angle * 3600 % 60)
            for angle in (latitude, longitude)
        ]
        tags[ExifTags.IFD.GPSInfo] = {1: "N", 2: parts[0], 3: "E", 4: parts[1]}
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (16, 12), colour).save(path, exif=tags)
    return path


def test_a_folder_of_photos_becomes_points_with_their_photos(project, tmp_path):
    trip = tmp_path / "trip"
    photo(trip / "day 1" / "IMG_1.JPG", 205, 300)
    photo(trip / "day 2" / "IMG_1.JPG", 210, 305, "blue")
    photo(trip / "far.jpg", 700, 800, "green")
    photo(trip / "home.jpg", 50_000, 0)
    photo(trip / "sent.jpg")
    (trip / "broken.jpg").write_bytes(b"\xff\xd8")
    item = add_file(project, "inventory", trip)
    editor = Editor(project, item.name)
    assert [len(editor.photos(id_)) for id_ in editor.features] == [2, 1]
    assert editor.features[2].shape.distance(Point(500_700, 3_000_800)) < 0.1
    assert len(list(editor.path.parent.glob("*.jpg"))) == 3
    assert all(
        name in " ".join(describe(project, item).notices) for name in ("home.jpg", "sent.jpg", "broken.jpg")
    )


def test_a_photo_without_a_position_is_refused_with_the_cause(project, cli, tmp_path):
    project.close()
    assert (
        "has a position" in cli("add", project.folder, "inventory", photo(tmp_path / "a.jpg"), status=2).err
    )
    assert "1 landslide" in cli("add", project.folder, "inventory", photo(tmp_path / "b.jpg", 15, 15)).out


def test_balakot_is_counted_as_its_source_says(tmp_path):
    data = data_set("pakistan-balakot")
    with create_project(tmp_path / "p", data / "AW3D30.tif") as project:
        add_file(project, "inventory", data / "landslides.shp")
        (item,) = run_step(project, "describe")
        years = {row[0]: row[1] for row in shown(project, item)["by-year"]}
    assert (years["2000"], years["2001"], years["2014"]) == (113, 32, 9)
    assert STATISTICS.read(item).area_km2 == pytest.approx(8.12, abs=0.01)
