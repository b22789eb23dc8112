import numpy as np
import pytest
from affine import Affine
from PIL import Image
from pyproj import Transformer
from rasterio.control import GroundControlPoint
from rasterio.transform import from_gcps

from engine.cli import run_command
from engine.errors import InputError
from engine.figures.map_layers import map_layer
from engine.figures.painting import paint
from engine.georeferencing import ControlPoint, fit_placement
from engine.imports.new import create_project
from engine.imports.scans import place_scan
from engine.io.scans import read_scan
from engine.workflow.kinds import IMAGE, SCAN
from engine.workflow.opening import open_project
from engine.workflow.registry import describe
from tests.files import CRS, LEFT, SHAPE, TOP, raster_file

TRUE = Affine.translation(LEFT + 60, TOP - 40) @ Affine.rotation(8) @ Affine.scale(1.5, -1.5)
PIXELS = [(5, 5), (195, 8), (190, 140), (10, 145), (100, 20), (90, 130), (20, 70), (180, 75)]
POINTS = [ControlPoint(*pixel, *(TRUE @ pixel)) for pixel in PIXELS]
PAPER, RED, BLACK = (240, 230, 200), (200, 30, 30), (0, 0, 0)


@pytest.fixture
def folder(tmp_path):
    dem = raster_file(tmp_path / "dem.tif", 100 + 3 * np.indices(SHAPE, "float32")[0])
    create_project(tmp_path / "project", dem).close()
    picture = Image.new("RGB", (200, 150), PAPER)
    picture.paste(RED, (150, 100, 156, 106))
    picture.paste(BLACK, (40, 40, 46, 46))
    picture.save(tmp_path / "geology.png")
    return tmp_path / "project"


def test_the_fit_is_gdals_and_each_error_is_that_of_a_fit_without_the_point():
    table = np.array(POINTS) + np.random.default_rng(0).normal(0, 2, (len(POINTS), 4))

    def gdal(rows):
        return from_gcps([GroundControlPoint(row, column, x, y) for column, row, x, y in rows])

    placement = fit_placement(table)
    assert placement.transform.almost_equals(gdal(table), 1e-5)
    for index, point in enumerate(table):
        miss = np.hypot(*(gdal(np.delete(table, index, 0)) @ tuple(point[:2]) - point[2:]))
        assert placement.errors[index] == pytest.approx(miss, abs=1e-4)


def test_a_wrong_point_shows_its_whole_error():
    placement = fit_placement([*POINTS[:-1], POINTS[-1]._replace(x=POINTS[-1].x + 50)])
    assert placement.errors[-1] == pytest.approx(50) == max(placement.errors)


@pytest.mark.parametrize("points", [POINTS[:3], POINTS[:3] * 2])
def test_three_points_claim_no_error(folder, points):
    with open_project(folder) as project:
        item = place_scan(project, folder.parent / "geology.png", points)
        assert SCAN.read(item).error_m is None and "unknown" in describe(project, item).headline


@pytest.mark.parametrize(
    ("points", "word"),
    [
        (POINTS[:2], "too few"),
        ([ControlPoint(n, n + n % 2, *(TRUE @ (n, n + n % 2))) for n in (0, 41, 90, 141)], "one line"),
        ([point._replace(row=150 - point.row) for point in POINTS], "mirror"),
        ([point._replace(column=2 * point.column) for point in POINTS], "outside the scan"),
        ([point._replace(x=point.x + 9000) for point in POINTS], "outside the DEM"),
    ],
)
def test_points_that_cannot_place_a_map_are_refused(folder, points, word):
    with open_project(folder) as project:
        with pytest.raises(InputError, match=word):
            place_scan(project, folder.parent / "geology.png", points)
        assert len(project.items) == 1


def test_a_table_in_degrees_places_the_scan_in_its_own_colours(folder, capsys):
    to_degrees = Transformer.from_crs(CRS, 4326, always_xy=True).transform
    rows = ["{};{};{:.8f};{:.8f}".format(*point[:2], *to_degrees(*point[2:])) for point in POINTS]
    (table := folder.parent / "points.csv").write_text("\n".join(["Column;Row;Longitude;Latitude", *rows]))
    assert (
        run_command(["place", str(folder), str(folder.parent / "geology.png"), "--points", str(table)]) == 0
    )
    assert "Error of point 8: 0.0 m" in capsys.readouterr().out
    project = open_project(folder, read_only=True)
    assert not IMAGE.items(project)
    layer = map_layer(project, project["geology"])
    for pixel, colour in (((153, 103), RED), ((43, 43), BLACK), ((160, 103), PAPER)):
        x, y = TRUE @ pixel
        (shown,) = paint([layer], type(project.grid)(x, y, 0.5, 1, 1))[0]
        assert np.abs(shown[:3].astype(int) - colour).max() <= 2 and shown[3]


def test_scans_are_read_as_a_viewer_shows_them(tmp_path):
    Image.fromarray(np.array([[0, 32768, 65535]], np.uint16)).save(tmp_path / "deep.tif")
    assert np.asarray(read_scan(tmp_path / "deep.tif"))[0, :, 0] == pytest.approx([0, 127, 255], abs=1)
    Image.new("RGBA", (2, 2)).save(tmp_path / "clear.png")
    assert read_scan(tmp_path / "clear.png").getpixel((0, 0)) == (255, 255, 255, 255)
    (turned := Image.Exif())[0x0112] = 6
    Image.new("RGB", (8, 4)).save(tmp_path / "phone.jpg", exif=turned)
    assert read_scan(tmp_path / "phone.jpg").size == (4, 8)
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "phone.jpg").read_bytes()[:300])
    with pytest.raises(InputError, match="picture"):
        read_scan(tmp_path / "cut.jpg")
