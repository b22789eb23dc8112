import re
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pyproj import Transformer
from scipy import ndimage

from engine.errors import Cancelled
from engine.exports.sheet import coordinates_text
from engine.exports.views import view_of
from engine.figures.sheet import round_scale
from engine.imports.add import add_file
from engine.imports.options import AddOptions
from engine.progress import Progress
from engine.project import Project
from tests.engine.exports.reading import of_hue, pdf_pages, pdf_picture
from tests.files import CRS, LEFT, SHAPE, TOP, raster_file, shapes_file, square


def patches(found, count):
    """The centres of the largest patches, from the top of the page down."""
    labels, _ = ndimage.label(found)
    largest = np.argsort(np.bincount(labels.ravel())[1:])[-count:] + 1
    return np.array(sorted(ndimage.center_of_mass(found, labels, largest)))


@pytest.mark.parametrize(
    ("options", "paper", "pixels_a_mm"),
    [
        (("--paper", "A4"), None, 5),
        (("--paper", "A3", "--orientation", "portrait", "--scale", "4000"), (297, 420), 4),
        (("--paper", "A0", "--orientation", "landscape"), (1189, 841), 3),
    ],
)
def test_the_stated_scale_is_true_on_paper(cli, own, tmp_path, options, paper, pixels_a_mm):
    """Two squares of cells and two drawn squares, each pair 600 m apart to the east and 400 m to the south."""
    cells = np.zeros(SHAPE, "int16")
    cells[5:11, 5:11] = cells[45:51, 65:71] = 1
    add_file(own, "category", raster_file(tmp_path / "marks.tif", cells), AddOptions(name="marks"))
    add_file(own, "area", shapes_file(tmp_path / "a.gpkg", [square(130, 40, 50), square(730, 440, 50)]))
    cli(
        "export",
        own.folder,
        "sheet",
        path := tmp_path / "sheet.pdf",
        "--map",
        "marks",
        "--landslides",
        "no",
        *options,
    )
    scale = int(re.search(r"Scale 1:([\d,]+)", pdf_pages(path)[0])[1].replace(",", ""))
    picture, size = pdf_picture(path, pixels_a_mm)
    assert size == paper or sorted(size) == [210, 297]
    marks, outlines = own["marks"].layers[0].style.classes[1].colour, own["area"].layers[0].style.colour
    dark = (picture[..., 1] < 130) & of_hue(picture, outlines)
    for found in (
        of_hue(picture, marks),
        ndimage.binary_fill_holes(ndimage.binary_dilation(dark, iterations=3)),
    ):
        first, second = patches(ndimage.binary_closing(found, iterations=3), 2)
        assert (second - first) / pixels_a_mm * scale / 1000 == pytest.approx([400, 600], rel=0.005)


def test_the_scale_bar_and_the_grid_agree_with_the_scale(cli, plain, tmp_path):
    cli("export", plain, "sheet", path := tmp_path / "sheet.pdf", "--paper", "A4", "--scale", "5000")
    text = pypdfium2.PdfDocument(path)[0].get_textpage()
    whole = text.get_text_range()

    def middle(match, group=0):
        left, right = (
            text.get_charbox(match.start(group), loose=True)[0],
            text.get_charbox(match.end(group) - 1, loose=True)[2],
        )
        return (left + right) / 2 * 25.4 / 72 * 5

    west, east = (re.search(f"{LEFT + metres:,.0f}", whole) for metres in (200, 600))
    assert middle(east) - middle(west) == pytest.approx(400, rel=0.005)
    bar = re.search(r"on A4\s+(0)\s+((\d+) m)", whole)
    assert middle(bar, 2) - middle(bar, 1) == pytest.approx(int(bar[3]), rel=0.005)


@given(st.floats(100, 5e6))
def test_scales_are_round_and_waste_little_paper(exact):
    scale = round_scale(exact)
    assert exact <= scale <= exact * 1.34
    assert len(str(scale).rstrip("0")) <= 3


def test_details_are_printed_as_text_and_remembered(cli, own, tmp_path):
    own.close()
    Image.new("RGB", (900, 300), "#00c800").save(logo := tmp_path / "logo.jpg")
    title = r"Cost $5 to $\alpha$ <b>Оползни</b>"
    cli(
        "export",
        own.folder,
        "dem",
        tmp_path / "a.json",
        "--title",
        title,
        "--office",
        "Γεωλογία",
        "--logo",
        logo,
    )
    logo.unlink()
    cli("export", own.folder, "sheet", path := tmp_path / "sheet.pdf", "--author", "The mapping unit")
    [text] = pdf_pages(path)
    for part in (
        title,
        "Γεωλογία",
        "The mapping unit",
        "UTM zone 43N",
        "slides.fgb",
        "Mapped landslides (5)",
    ):
        assert part in text
    assert "ynthetic" not in text
    assert of_hue(pdf_picture(path, 1)[0], "#00c800").sum() > 300
    cli("export", own.folder, "dem", tmp_path / "b.json", "--logo", "", "--office", "")
    assert Project.open(own.folder, read_only=True).manifest.details == {
        "title": title,
        "author": "The mapping unit",
    }


def test_cancel_stops_the_reading_of_shapes_for_a_map(own):
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        view_of(own, own["inventory"], progress=progress)


def test_a_logo_that_is_no_picture_is_refused(cli, plain, tmp_path):
    (logo := tmp_path / "logo.png").write_text("not a picture")
    assert "PNG or JPEG" in cli("export", plain, "sheet", tmp_path / "a.pdf", "--logo", logo, status=2).err


def test_the_demo_sheet_says_that_it_is_synthetic(demo):
    [text] = pdf_pages(demo / "sheet.pdf")
    for part in ("Synthetic data", "Landslide zoning", "Moderate", "Scale 1:", "site investigation"):
        assert part in text


def test_a_sheet_of_one_district_is_at_a_larger_scale(cli, own, tmp_path):
    add_file(
        own,
        "districts",
        shapes_file(tmp_path / "d.gpkg", [square(0, 0, 200), square(200, 0, 500)], name=["Kund", "Paras"]),
    )
    cli("export", own.folder, "sheet", tmp_path / "a.pdf", "--district", "kund", "--paper", "A4")
    [text] = pdf_pages(tmp_path / "a.pdf")
    assert int(re.search(r"Scale 1:([\d,]+)", text)[1].replace(",", "")) <= 1500
    assert "Mapped landslides (1 in Kund)" in text
    assert (
        "Paras, Kund"
        in cli("export", own.folder, "sheet", tmp_path / "b.pdf", "--district", "Parus", status=2).err
    )
    assert (
        "outside the study area"
        in cli("export", own.folder, "sheet", tmp_path / "b.pdf", "--extent", "0,0,5,5", status=2).err
    )


def test_a_scale_that_cuts_the_area_says_so(cli, local, tmp_path):
    assert "only the middle" in cli("export", local, "sheet", tmp_path / "a.pdf", "--scale", "500").err
    assert "Local coordinates" in pdf_pages(tmp_path / "a.pdf")[0]


@pytest.mark.parametrize("left", [300_000, 700_000])
def test_true_north_is_where_the_meridian_leads(plain, left):
    grid = replace(Project.open(plain, read_only=True).grid, left=left)
    longitude, latitude = Transformer.from_crs(CRS, 4326, always_xy=True).transform(left + 400, TOP - 300)
    x, y = Transformer.from_crs(4326, CRS, always_xy=True).transform(longitude, latitude + 0.01)
    bearing = np.degrees(np.arctan2(x - left - 400, y - TOP + 300))
    assert f"{abs(bearing):.1f}° {'clockwise' if bearing > 0 else 'anticlockwise'}" in coordinates_text(grid)
