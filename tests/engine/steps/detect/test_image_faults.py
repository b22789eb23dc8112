"""Images as they really come: with sensors' band names and cloud masks, scaled band by band, and hazy."""

from dataclasses import replace

import geopandas as gpd
import numpy as np
import pytest
import rasterio
from scipy import ndimage

from benchmarks.detection_accuracy import (
    detected,
    hillside,
    image_project,
    photograph,
    write_image,
)
from benchmarks.ready_made_detector import REAL_SETS, mapped, real_project
from engine.detection.balance import restored_balance
from engine.detection.bands import identify_bands
from engine.detection.cloud_bands import CLOUDY, cloud_cover
from engine.errors import InputError
from engine.imports.add import add_file
from engine.imports.image_bands import correct_bands
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io.raster import Raster
from engine.workflow.kinds import IMAGE
from engine.workflow.registry import describe
from tests.engine.steps.detect.test_detect_step import f1, stretched
from tests.real_data import data_set


@pytest.fixture
def project(tmp_path, country):
    with image_project(tmp_path, (country.grid, country.elevation)) as project:
        yield project


@pytest.fixture
def add(project, country, tmp_path):
    def add(name, values, labels=(), **options):
        path = write_image(tmp_path / f"{name}.tif", (country.image_grid, values))
        with rasterio.open(path, "r+") as file:
            for band, label in enumerate(labels, 1):
                file.set_band_description(band, label)
        return add_file(project, "image", path, AddOptions(**options))

    return add


def notices(project):
    return " ".join(describe(project, project["detected"]).notices)


def spectrum(country):
    red, green, blue, nir = country.after[:, ::3, ::3].astype(float)
    others = {"coastal": 0.9 * blue, "yellow": (red + green) / 2, "edge": 0.7 * red + 0.3 * nir}
    others |= {"narrow": 1.02 * nir, "swir": red + 0.4 * nir, "codes": 4 + (red > 900)}
    return {"red": red, "green": green, "blue": blue, "nir": nir} | others


STACKS = [
    ("B3 B4 B8", "green red nir"),
    ("B4 B8A", "red nir"),
    ("B4 B8 B8A B11", "red nir narrow swir"),
    ("B2 B3 B4", "blue green red"),
    ("B2 B3 B4", "green red nir"),
    ("B2 B3 B4 B5", "blue green red nir"),
    ("B2 B3 B4 B5", "green red nir swir"),
    ("B2 B3 B4 B5 B8", "blue green red edge nir"),
    ("B2 B3 B4 B5 B8", "blue green red nir yellow"),
    ("B2 B3 B4 B11", "blue green red swir"),
    ("B2 B3 B4 SCL", "blue green red codes"),
    ("B2 B3 B4 QA60", "blue green red codes"),
    ("red green blue QA_PIXEL", "red green blue codes"),
    ("red green blue swir1", "red green blue swir"),
    ("SR_B2 SR_B3 SR_B4 SR_B5 SR_B6 QA_PIXEL", "blue green red nir swir codes"),
    ("SR_B1 SR_B2 SR_B3 SR_B4 SR_B5", "blue green red nir swir"),
    (
        "coastal_blue blue green_i green yellow red rededge nir",
        "coastal blue yellow green yellow red edge nir",
    ),
    ("B1 B2 B3 B4 B5 B6 B7 B8", "coastal blue yellow green yellow red edge nir"),
    ("B1 B2 B3 B4 B5 B6 B7 B8", "coastal blue green red edge narrow narrow nir"),
    ("R G B N", "red green blue nir"),
]


@pytest.mark.parametrize(("labels", "content"), STACKS)
def test_sensors_bands_are_told_in_any_order(country, labels, content):
    bands, random = spectrum(country), np.random.default_rng(0)
    for _ in range(3):
        names, truth = random.permutation([labels.split(), content.split()], axis=1).tolist()
        expected = {name: n for n, name in enumerate(truth, 1) if name in ("red", "green", "blue", "nir")}
        assert identify_bands(names, [bands[name] for name in truth]) == expected


@pytest.mark.parametrize("label", ["", "band {}", "coastal_site_b1_{}"])
@pytest.mark.parametrize(
    "content",
    [
        "green red nir",
        "nir red green blue",
        "red green blue nir",
        "red green blue codes",
        "coastal blue yellow green yellow red edge nir",
        "coastal blue green yellow red edge nir narrow",
    ],
)
def test_bands_without_telling_names_are_told_by_their_values(country, content, label):
    bands, truth = spectrum(country), content.split()
    expected = {name: n for n, name in enumerate(truth, 1) if name in ("red", "green", "blue", "nir")}
    labels = [label.format(n + 1) for n in range(len(truth))]
    assert identify_bands(labels, [bands[name] for name in truth]) == expected


def test_an_export_of_b3_b4_b8_is_detected_in(project, add, country):
    for name in ("before", "after"):
        add(name, getattr(country, name)[[1, 0, 3]], ["B3", "B4", "B8"])
    assert f1(detected(project), country.inventory) > 0.9


def test_the_products_codes_for_cloud():
    assert np.flatnonzero(cloud_cover(np.arange(12.0), "scl") == CLOUDY).tolist() == [3, 8, 9]
    # Landsat 8: clear land, clear water, snow, the margin of a cloud, cloud, and cloud shadow.
    codes = np.array([21824, 21952, 30048, 21762, 22280, 23888, np.nan])
    assert (cloud_cover(codes, "qa_pixel") == CLOUDY).tolist() == [0, 0, 0, 1, 1, 1, 0]


@pytest.mark.parametrize(
    ("label", "clear", "cloud", "date"), [("SCL_20m", 4, 9, "after"), ("QA_PIXEL", 21824, 22280, "before")]
)
def test_a_products_cloud_mask_is_used(project, add, country, tmp_path, label, clear, cloud, date):
    grid = country.image_grid
    coarse = replace(grid, cell=2 * grid.cell, width=grid.width // 2, height=grid.height // 2)
    codes = np.full((1, *coarse.shape), clear, "uint16")
    codes[:, :, :100] = cloud
    files = [write_image(tmp_path / f"x_{label}.tif", (coarse, codes))]
    with pytest.raises(InputError, match="only a cloud mask"):
        add_file(project, "image", files)
    for name, band in (("B4", 0), ("B8", 3)):
        files.append(write_image(tmp_path / f"x_{name}.tif", (grid, getattr(country, date)[[band]])))
    if label == "QA_PIXEL":
        files[2] = files[2].rename(tmp_path / "x_B5.tif")
    item = add_file(project, "image", files, AddOptions(name=date))
    assert "1 as the cloud mask" in describe(project, item).verdict
    other = "before" if date == "after" else "after"
    add(other, getattr(country, other))
    found, open_sky = detected(project), grid.part(np.s_[0 : grid.height, 200 : grid.width])
    assert found.total_bounds[0] > open_sky.left - grid.cell
    assert f1(found, country.inventory.clip(open_sky.bounds)) > 0.85
    assert "Clouds hide 4" in notices(project)
    assert detected(project, mask_cloud=False).total_bounds[0] < open_sky.left - 100


def test_a_mask_that_hides_everything_is_named(project, add, country):
    add("after", np.concatenate([country.after, np.full_like(country.after[:1], 9)]), [*"RGBN", "SCL"])
    with pytest.raises(InputError, match="hide all the ground"):
        detected(project)


def test_bands_can_be_stated_and_corrected(project, add, country):
    item = add("after", country.after, band_order="nir, green, blue, red")
    assert IMAGE.read(item).colours == {"nir": 1, "green": 2, "blue": 3, "red": 4}
    item = correct_bands(project, "after", ["red", "none", "none", "nir"])
    assert (IMAGE.read(item).colours, item.layers[0].style.bands) == ({"red": 1, "nir": 4}, (1, 4, 1))
    assert f1(detected(project), country.inventory) > 0.7
    correct_bands(project, "after", ["red", "none", "none", "nir"])
    assert not project.stale()
    correct_bands(project, "after", ["red", "green", "blue", "none"])
    assert "detected" in project.stale()
    for order in ("red,nir", "red,red,blue,nir", "red,green,blue,pink"):
        with pytest.raises(InputError) as caught:
            add("wrong", country.after, band_order=order)
        assert caught.value.field == "band_order"


SCALINGS = {
    "by its mean": lambda v: v / v.mean(axis=(1, 2), keepdims=True),
    "standardised": lambda v: (v - v.mean(axis=(1, 2), keepdims=True)) / v.std(axis=(1, 2), keepdims=True),
    "dim red": lambda v: v / np.reshape([5, 1], (2, 1, 1)),
    "stretched to 1": lambda v: stretched(v) / 255,
}


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(("dates", "least"), [(["after"], 0.65), (["before", "after"], 0.85)])
def test_bands_may_be_scaled_separately(project, add, country, scaling, dates, least):
    for date in dates:
        add(date, SCALINGS[scaling](getattr(country, date)[[0, 3]]).astype("float32"), ["red", "nir"])
    assert f1(detected(project), country.inventory) > least


@pytest.mark.parametrize("convert", [np.asarray, photograph])
@pytest.mark.parametrize("hazy", ["before", "after"])
def test_haze_may_be_uneven(project, add, country, hazy, convert):
    share = 0.25 * np.clip(np.linspace(-0.3, 1.3, country.image_grid.width), 0, 1)
    for date in ("before", "after"):
        values = getattr(country, date)
        veiled = values + share * (np.reshape([4500, 4800, 5200, 4000], (4, 1, 1)) - values)
        add(date, convert(veiled.astype("uint16") if date == hazy else values))
    assert f1(detected(project), country.inventory) > 0.85
    assert "hazier" in notices(project)


@pytest.mark.parametrize("convert", [np.asarray, photograph])
def test_sound_images_are_not_corrected(project, add, country, convert):
    for date in ("before", "after"):
        add(date, convert(getattr(country, date)))
    detected(project)
    assert "hazier" not in notices(project)
    assert "scaled separately" not in notices(project)


def test_unbroken_forest_keeps_its_balance(country):
    for block in country.image_grid.blocks(96, 96):
        bands = country.before[:, *block].reshape(4, 32, 3, 32, 3).mean(axis=(2, 4)).reshape(4, -1)
        assert restored_balance(bands[[0, 3]], infrared=True) is None
        assert restored_balance(bands[:3], infrared=False) is None


@pytest.mark.parametrize("gain", [0.25, 2.5])
def test_colour_with_its_red_scaled_apart_is_partly_restored(project, add, country, gain):
    add("after", (country.after[:3] * np.reshape([gain, 1, 1], (3, 1, 1))).astype("float32"), "RGB")
    assert f1(detected(project), country.inventory) > 0.5
    assert "scaled separately" in notices(project)


def test_a_white_scar_stays_and_a_cloud_goes_with_a_notice(tmp_path, country):
    grid = replace(country.image_grid, cell=2, width=400, height=400)
    rows, columns = np.indices(grid.shape)
    forest = np.reshape([60, 90, 55], (3, 1, 1)) * np.random.default_rng(0).normal(1, 0.1, grid.shape)
    scar = np.hypot(rows - 100, columns - 100) < 45
    cloud = np.clip(1.3 * ndimage.gaussian_filter(1.0 * (np.hypot(rows - 290, columns - 290) < 50), 6), 0, 1)
    photo = (forest + (scar + cloud) * (255 - forest)).round().astype("uint8")
    with image_project(tmp_path, hillside(grid), after=(grid, photo)) as project:
        found = detected(project)
        assert found.area.tolist() == pytest.approx([4 * scar.sum()], rel=0.05)
        assert found.total_bounds[2] < grid.left + 300
        assert "The cloud mask removed 1 outline" in notices(project)


def test_real_white_scars_are_kept(tmp_path):
    folder, dem = REAL_SETS["Sichuan, China"]
    with real_project(data_set(folder), dem, tmp_path) as project:
        found = detected(project, min_slope=0, method="vegetation")
    assert f1(found, gpd.GeoSeries(mapped(data_set(folder)))) > 0.54


def test_real_bands_divided_by_their_means(tmp_path):
    folder = data_set(REAL_SETS["Landslide4Sense, Asia"][0])
    with Raster(folder / "nir_after.tif") as raster:
        scene = raster.grid, np.array([raster.read(band=3) / 445.17, raster.read(band=4) / 1941.32])
    with create_project(tmp_path / "p", folder / "nir_dem.tif") as project:
        path = write_image(tmp_path / "a.tif", scene, nodata=np.nan)
        add_file(project, "image", path, AddOptions(band_order="red,nir"))
        score = f1(detected(project), gpd.read_file(folder / "nir_labels.gpkg", layer="landslides"))
        assert score > 0.5
        assert "scaled separately" in notices(project)
