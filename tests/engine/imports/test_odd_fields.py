"""Fields and places that a file may hold, and a project's own files cannot."""

import json
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.io.vector import read_vectors
from engine.project import Project
from engine.workflow.kinds.landslides import OwnInventoryRecord
from engine.workflow.kinds.terrain import ImportedFactorRecord
from tests.files import SHAPE, raster_file, shapes_file, square


def geojson(path, records, shapes=None):
    shapes = shapes or [square(100 * n, 0) for n in range(len(records))]
    features = [
        {"type": "Feature", "properties": record, "geometry": shapely.geometry.mapping(shape)}
        for record, shape in zip(records, shapes, strict=True)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


@pytest.mark.parametrize("value", [["fall", "flow"], [1, 2], {"name": "Évora"}])
@pytest.mark.parametrize("where", [None, "tags IS NOT NULL"])
def test_a_list_or_an_object_in_a_field_is_kept_as_text(hills, tmp_path, value, where):
    path = geojson(tmp_path / "slides.geojson", [{"tags": value}, {"tags": None}])
    tags = read_vectors(hills.path(add_file(hills, "inventory", path, AddOptions(where=where))))["tags"]
    assert json.loads(tags[0]) == value
    assert tags.isna().tolist() == ([False] if where else [False, True])


def test_rows_are_filtered_and_set_aside_whatever_the_other_fields_are_called(hills, tmp_path):
    records = [{"": 1, "a": 1, "A": 2, "scarpline_row": "x", "year": year} for year in (2000, 2010, 2010)]
    path = geojson(tmp_path / "odd.geojson", records, [square(0, 0), square(99, 0), square(0, 99).boundary])
    record = add_file(hills, "inventory", path, AddOptions(where="year > 2000")).read(OwnInventoryRecord)
    assert (record.count, record.set_aside) == (1, {"lines": (3,)})


def test_an_infinite_value_is_no_value_and_the_project_still_opens(hills, tmp_path):
    shapes = [square(east, 0, 200) for east in (0, 200, 400)]
    add_file(hills, "factor", shapes_file(tmp_path / "rain.gpkg", shapes, mm=[np.inf, -3.4e38, 700.0]))
    rain = Project.open(hills.folder, read_only=True)["rain"].read(ImportedFactorRecord)
    assert (rain.low, rain.high) == (700, 700)


@pytest.mark.parametrize("role", ["assets", "districts", "area"])
def test_shapes_on_both_sides_of_the_dem_and_none_on_it_are_refused(hills, tmp_path, role):
    with pytest.raises(InputError, match="lies on the DEM"):
        add_file(hills, role, shapes_file(tmp_path / "off.gpkg", [square(-500, -500), square(2000, 2000)]))


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a file's name be any bytes")
def test_a_name_in_a_legacy_encoding_is_explained(hills, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.tif")
    path.touch()
    with pytest.raises(InputError, match="unknown encoding"):
        add_file(hills, "factor", path, AddOptions(name="rain"))


def test_a_raster_inventory_is_read_from_a_stick_that_is_full(hills, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    cells = np.zeros(SHAPE, "uint8")
    cells[10:14, 10:14] = 1
    assert (
        add_file(hills, "inventory", raster_file(tmp_path / "mask.tif", cells)).read(OwnInventoryRecord).count
        == 1
    )
