import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath

from engine.figures.fonts import fonts_for
from engine.figures.theme import save, themed
from engine.progress import Progress
from engine.report.content import Paragraph, Report
from engine.report.pdf import write_pdf
from tests.engine.exports.reading import pdf_picture

BEH, ALEF, UNJOINED = "ب", "ا", "\u200c"


@pytest.mark.parametrize("name", ["Қарағанды", "Ελλάδα", "گڑھی حبیب اللہ", "काठमाडौं", "เชียงใหม่", "Điện Biên"])
def test_the_programs_own_font_has_the_letters(name):
    assert fonts_for(name) == ([], "")


def test_chinese_comes_from_the_system_or_is_said_to_be_missing():
    fonts, lacking = fonts_for("汶川")
    assert (len(fonts), lacking) in ((1, ""), (0, "川汶"))


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_letter_that_no_font_has_is_a_notice():
    told = []
    with themed():
        figure = Figure((1, 1))
        figure.text(0, 0, "a\U00012000")
        save(figure, ".png", 50, Progress(on_notice=told.append))
    assert "\U00012000" in str(told[0])


def test_arabic_joins_and_runs_from_the_right_in_plots():
    with themed():
        joined, apart = (
            TextPath((0, 0), ALEF + between.join(BEH * 5)).vertices for between in ("", UNJOINED)
        )
    assert np.ptp(joined[:, 0]) < 0.7 * np.ptp(apart[:, 0])
    # The first letter is the tallest.
    assert joined[joined[:, 1].argmax(), 0] > 0.8 * joined[:, 0].max()


def test_arabic_joins_and_runs_from_the_right_in_the_report(tmp_path):
    def ink(text):
        write_pdf(Report(text, "", "", "", "", None, "", (Paragraph(""),)), tmp_path / "a.pdf")
        return np.nonzero(pdf_picture(tmp_path / "a.pdf", 4)[0][: 28 * 4, :, 0] < 128)

    (rows, joined), (_, apart) = (ink(ALEF + between.join(BEH * 5)) for between in ("", UNJOINED))
    assert np.ptp(joined) < 0.7 * np.ptp(apart)
    assert joined[rows.argmin()] > joined.min() + 0.8 * np.ptp(joined)
