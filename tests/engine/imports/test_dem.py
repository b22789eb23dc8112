import os
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from pyproj import CRS as Crs
from pyproj import Transformer

from engine.errors import InputError, LimitError
from engine.imports.new import create_project
from engine.imports.options import DemOptions
from engine.io.raster import read_raster
from tests.files import (
    CRS,
    LEFT,
    SHAPE,
    TOP,
    TRANSFORM,
    centres,
    ground,
    heights,
    raster_file,
    shapes_file,
    square,
)


@pytest.fixture
def imported(tmp_path):
    def run(files, **options):
        with create_project(
            tmp_path / f"project {len(list(tmp_path.iterdir()))}", files, DemOptions(**options)
        ) as project:
            return project, read_raster(project.path(project["dem"]))

    return run


def hills_in(crs, step_x, step_y):
    left, top = Transformer.from_crs(CRS, crs, always_xy=True).transform(LEFT, TOP)
    transform = Affine(step_x, 0, left, 0, -step_y, top)
    x, y = Transformer.from_crs(crs, CRS, always_xy=True).transform(*centres(transform, (150, 200)))
    return ground(x, y).astype("float32"), transform


def test_a_metric_dem_keeps_its_grid_and_every_value(tmp_path, imported):
    project, values = imported(raster_file(tmp_path / "Höhe 高度.v1.2.TIF", heights()))
    assert project.grid.transform == TRANSFORM
    np.testing.assert_array_equal(values, heights())
    assert project["dem"].notices == ()


@pytest.mark.parametrize(
    ("crs", "step_x", "step_y"), [("EPSG:4326", 1e-4, 1e-4), ("EPSG:3857", 12, 12), (CRS, 8, 12)]
)
def test_other_grids_give_true_distances_without_stripes(tmp_path, imported, crs, step_x, step_y):
    project, values = imported(raster_file(tmp_path / "dem.tif", *hills_in(crs, step_x, step_y), crs))
    grid = project.grid
    assert Crs(grid.crs).to_epsg() == 32643
    assert grid.cell == pytest.approx(10, abs=0.3)
    error = (values - ground(*centres(grid.transform, grid.shape)))[10:-10, 10:-10]
    assert np.abs(error).max() < 0.01
    # The hills' own curvature is 2e-3; a stripe would be a step in the error from row to row.
    assert max(np.abs(np.diff(error, 2, axis)).max() for axis in (0, 1)) / grid.cell**2 < 4e-5


def test_feet_are_asked_about_and_then_converted(tmp_path, imported):
    rising = (np.indices(SHAPE)[1] * 30 * 0.5 + 3000).astype("float32")
    path = raster_file(
        tmp_path / "feet.tif", rising, Affine(30, 0, 6_000_000, 0, -30, 2_100_000), "EPSG:2227"
    )
    with pytest.raises(InputError) as asked:
        imported(path)
    assert asked.value.field == "height_unit"
    with rasterio.open(
        stated := raster_file(
            tmp_path / "stated.tif", rising, Affine(30, 0, 6e6, 0, -30, 2.1e6), "EPSG:2227"
        ),
        "r+",
    ) as file:
        file.units = ("US survey foot",)
    for project, values in (imported(path, height_unit="feet"), imported(stated)):
        gradient = np.hypot(*np.gradient(values, project.grid.cell))[10:-10, 10:-10]
        np.testing.assert_allclose(gradient, 0.5, rtol=0.002)


def test_a_missing_crs_is_asked_for_and_may_be_local(tmp_path, imported):
    path = raster_file(tmp_path / "dem.asc", heights(), crs=None, driver="AAIGrid")
    with pytest.raises(InputError) as asked:
        imported(path)
    assert asked.value.field == "crs"
    assert imported(path, crs="local")[0].grid.crs is None
    assert Crs(imported(path, crs="32643")[0].grid.crs).to_epsg() == 32643


def test_degrees_never_pass_for_local_metres(tmp_path, imported):
    with pytest.raises(InputError, match="degrees"):
        imported(raster_file(tmp_path / "dem.tif", *hills_in("EPSG:4326", 1e-4, 1e-4), None), crs="local")


def test_a_picture_without_georeferencing_is_refused(tmp_path, imported):
    with pytest.raises(InputError, match="no georeferencing"):
        imported(raster_file(tmp_path / "dem.tif", heights(), None, None), crs=CRS)


@pytest.mark.parametrize(
    ("fill", "declared"),
    [
        (np.nan, None),
        (-9999, -9999),
        (0, 0),
        (-32768, -32768),
        (-3.4028235e38, -3.4e38),
        (-3.4e38, None),
        (-9999, None),
        (32767, None),
        (0, None),
        (-9999, -32768),
        (5, "mask"),
    ],
)
@pytest.mark.parametrize("cell_size", [None, 7])
def test_empty_cells_stay_empty_and_spoil_no_neighbour(tmp_path, imported, fill, declared, cell_size):
    hole = np.zeros(SHAPE, bool)
    hole[20:30, 30:45] = hole[:, :3] = True
    path = raster_file(
        tmp_path / "dem.tif",
        np.where(hole, fill, heights()).astype("float32"),
        nodata=None if declared == "mask" else declared,
    )
    if declared == "mask":
        with rasterio.open(path, "r+") as file:
            file.write_mask(~hole)
    project, values = imported(path, cell_size=cell_size)
    x, y = centres(project.grid.transform, project.grid.shape)
    np.testing.assert_array_equal(
        np.isnan(values), hole[((TOP - y) // 10).astype(int), ((x - LEFT) // 10).astype(int)]
    )
    assert np.nanmax(np.abs(values - ground(x, y))) < 2.5
    undeclared = not np.isnan(fill) and (declared is None or (fill, declared) == (-9999, -32768))
    assert any("for empty cells" in str(notice) for notice in project["dem"].notices) == undeclared


def test_the_sea_at_height_zero_is_ground(tmp_path, imported):
    coast = np.maximum(np.indices(SHAPE)[1] * 4 - 80, 0).astype("int16")
    np.testing.assert_array_equal(imported(raster_file(tmp_path / "coast.tif", coast))[1], coast)


@pytest.mark.parametrize(
    ("name", "driver", "opened"),
    [
        ("a.asc", "AAIGrid", "a.asc"),
        ("a.img", "HFA", "a.img"),
        ("a.sdat", "SAGA", "a.sgrd"),
        ("a.tif", "GTiff", "a.vrt"),
    ],
)
def test_formats(tmp_path, imported, name, driver, opened):
    path = raster_file(tmp_path / name, heights(), driver=driver)
    if opened.endswith("vrt"):
        from rasterio.shutil import copy

        copy(path, tmp_path / opened, driver="VRT")
    np.testing.assert_array_equal(imported(tmp_path / opened)[1], heights())


def test_an_srtm_tile(tmp_path, imported):
    np.full((1201, 1201), 1500, ">i2").tofile(tmp_path / "N34E073.hgt")
    project, values = imported(tmp_path / "N34E073.hgt", cell_size=500)
    assert Crs(project.grid.crs).to_epsg() == 32643
    assert np.nanmin(values) == np.nanmax(values) == 1500


def test_rows_stored_from_the_south(tmp_path, imported):
    path = raster_file(tmp_path / "dem.tif", heights()[::-1], Affine(10, 0, LEFT, 0, 10, TOP - 600))
    np.testing.assert_allclose(imported(path)[1], heights(), atol=1e-3)


def test_scaled_integers(tmp_path, imported):
    with rasterio.open(
        path := raster_file(tmp_path / "dem.tif", np.round(heights() * 10).astype("int16")), "r+"
    ) as file:
        file.scales = (0.1,)
    np.testing.assert_allclose(imported(path)[1], heights(), atol=0.051)


def test_a_band_of_several_is_asked_for(tmp_path, imported):
    path = raster_file(tmp_path / "stack.tif", np.stack([heights() / 9, heights()]))
    with pytest.raises(InputError) as asked:
        imported(path)
    assert (asked.value.field, asked.value.choices) == ("band", ("1", "2"))
    np.testing.assert_array_equal(imported(path, band=2)[1], heights())


def test_tiles_are_joined_and_a_filled_margin_hides_nothing(tmp_path, imported):
    west, east = heights()[:, :50], heights()[:, 40:]
    west[:, 45:] = -9999
    tiles = [
        raster_file(tmp_path / "w.tif", west),
        raster_file(tmp_path / "e.tif", east, TRANSFORM @ Affine.translation(40, 0)),
    ]
    np.testing.assert_array_equal(imported(tiles)[1], heights())


def test_coarser_cells_average(tmp_path, imported):
    values = imported(raster_file(tmp_path / "dem.tif", heights()), cell_size=40)[1]
    np.testing.assert_allclose(values, heights().reshape(15, 4, 20, 4).mean(axis=(1, 3)), atol=1e-3)


def test_a_huge_dem_is_refused_before_it_is_read_and_can_be_clipped(tmp_path, imported):
    small = raster_file(tmp_path / "dem.tif", heights())
    rectangle = 'xOff="0" yOff="0" xSize="80" ySize="60"'
    (huge := tmp_path / "huge.vrt").write_text(
        f'<VRTDataset rasterXSize="90000" rasterYSize="90000"><SRS>{CRS}</SRS>'
        f"<GeoTransform>{LEFT},10,0,{TOP},0,-10</GeoTransform>"
        '<VRTRasterBand dataType="Float32"><NoDataValue>-9999</NoDataValue><SimpleSource>'
        f"<SourceFilename>{small}</SourceFilename><SrcRect {rectangle}/><DstRect {rectangle}/>"
        "</SimpleSource></VRTRasterBand></VRTDataset>"
    )
    with pytest.raises(LimitError, match=r"8,100,000,000 cells.*Clip it.*cell size of \d+ m"):
        imported(huge)
    assert not list(tmp_path.glob("project*"))
    values = imported(huge, clip=str(shapes_file(tmp_path / "area.gpkg", [square(100, 100)])))[1]
    np.testing.assert_array_equal(values[:60], heights()[:, : values.shape[1]])


def test_other_software_s_data_folders_are_ignored(tmp_path):
    (tmp_path / "proj.db").write_bytes(b"from another version")
    path = raster_file(tmp_path / "dem.tif", *hills_in("EPSG:4326", 1e-4, 1e-4), "EPSG:4326")
    foreign = os.environ | dict.fromkeys(("PROJ_LIB", "PROJ_DATA", "GDAL_DATA"), str(tmp_path))
    command = [sys.executable, Path(__file__).parents[3] / "main.py", "new", tmp_path / "p", "--dem", path]
    assert (
        "UTM zone 43N"
        in subprocess.run(command, env=foreign, capture_output=True, text=True, check=True).stderr
    )


@pytest.mark.parametrize("prefix", ["", "/vsicurl/"])
def test_a_file_that_names_an_address_reaches_no_server(tmp_path, imported, prefix):
    visits = []

    class Visitor(socketserver.BaseRequestHandler):
        def handle(self):
            visits.append(self.client_address)

    with socketserver.TCPServer(("127.0.0.1", 0), Visitor) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        (path := tmp_path / "remote.vrt").write_text(
            f'<VRTDataset rasterXSize="80" rasterYSize="60"><SRS>{CRS}</SRS>'
            f'<GeoTransform>{LEFT},10,0,{TOP},0,-10</GeoTransform><VRTRasterBand dataType="Float32"><SimpleSource>'
            f"<SourceFilename>{prefix}http://127.0.0.1:{server.server_address[1]}/dem.tif</SourceFilename>"
            "</SimpleSource></VRTRasterBand></VRTDataset>"
        )
        with pytest.raises(InputError, match=r"remote\.vrt"):
            imported(path)
        server.shutdown()
    assert visits == []


def test_tiles_in_degrees_give_what_one_file_gives(tmp_path, imported):
    """As SRTM's do, they share their edges; and they span several of the blocks in which a DEM is read."""
    transform = Affine(1 / 3600, 0, 73 - 0.5 / 3600, 0, -1 / 3600, 34 + 0.5 / 3600)
    values = np.random.default_rng(0).integers(900, 950, (1201, 41), "int16")
    tiles = [
        raster_file(
            tmp_path / f"{row}.tif",
            values[row : row + 601],
            transform @ Affine.translation(0, row),
            "EPSG:4326",
        )
        for row in (0, 600)
    ]
    whole = raster_file(tmp_path / "whole.tif", values, transform, "EPSG:4326")
    np.testing.assert_allclose(imported(tiles)[1], imported(whole)[1], atol=1e-3)
