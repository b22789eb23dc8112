from datetime import date
from threading import Thread

import pytest

from engine.parallel import in_threads
from engine.project import Project
from engine.text import ENGLISH, day, msg, quoted, set_language, speaking, tr, trn
from engine.text.languages import load_language
from engine.text.phrases.terrain import WINDOWS_FITTED

HEADER = r"""
msgid ""
msgstr "Language: %s\nContent-Type: text/plain; charset=utf-8\nPlural-Forms: %s;\n"
"""
SPANISH = """
msgid "{count:,} house"
msgid_plural "{count:,} houses"
msgstr[0] "una casa"
msgstr[1] "{count:,} casas"

msgid "{share:.1%} of {area:,.2f} km²"
msgstr "De {area:,.2f} km², el {share:.1%}"

msgid "Slope"
msgstr "Pendiente"

msgid "To suit cells of {cell:.4g} m, the windows are {small:,.0f}, {medium:,.0f} and {large:,.0f} m wide."
msgstr "Con celdas de {cell:.4g} m, la mayor ventana mide {large:,.0f} m."

msgid "Hello {name}"
msgstr "Hola {nombre}"

msgid "Bye {name}"
msgstr "Adiós {name"

#, fuzzy
msgid "Aspect"
msgstr "Aspecto"
"""
INDONESIAN = """
msgid "{count:,} house"
msgid_plural "{count:,} houses"
msgstr[0] "{count:,} rumah"

msgid "{count:,} road"
msgid_plural "{count:,} roads"
msgstr[0] ""
"""


@pytest.fixture
def languages(translations):
    files = {"es": ("nplurals=2; plural=(n != 1)", SPANISH), "id": ("nplurals=1; plural=0", INDONESIAN)}
    for code, (rule, entries) in files.items():
        (translations.shipped / f"{code}.po").write_text(HEADER % (code, rule) + entries, "utf-8")
    yield {"en": ENGLISH} | {code: load_language(code, print) for code in files}
    set_language(ENGLISH)


@pytest.mark.parametrize(
    ("code", "houses", "share", "names", "when"),
    [
        (
            "en",
            "0 houses|1 house|12,000 houses",
            "12.5% of 12,345.60 km²",
            "'a', 'b' and 'c'",
            "8 October 2005",
        ),
        (
            "es",
            "0 casas|una casa|12.000 casas",
            "De 12.345,60 km², el 12,5\xa0%",
            "'a', 'b' y 'c'",
            "8 de octubre de 2005",
        ),
        (
            "id",
            "0 rumah|1 rumah|12.000 rumah",
            "12,5% of 12.345,60 km²",
            "'a', 'b', dan 'c'",
            "8 Oktober 2005",
        ),
    ],
)
def test_plurals_numbers_lists_and_days_follow_the_language(languages, code, houses, share, names, when):
    with speaking(languages[code]):
        assert "|".join(trn("{count:,} house", "{count:,} houses", n) for n in (0, 1, 12_000)) == houses
        assert tr("{share:.1%} of {area:,.2f} km²", share=0.125, area=12345.6) == share
        assert tr("{names}", names=quoted("abc")) == names
        assert day(date(2005, 10, 8)) == when


def test_a_faulty_or_unfinished_entry_stays_in_english(languages):
    with speaking(languages["es"]):
        assert [tr("Hello {name}", name="A"), tr("Bye {name}", name="A")] == ["Hello A", "Bye A"]
        assert tr("Aspect") == "Aspect"
    with speaking(languages["id"]):
        assert trn("{count:,} road", "{count:,} roads", 2) == "2 roads"


def test_a_project_keeps_a_phrase_and_no_words(hills, languages):
    with speaking(languages["es"]), hills.change() as change:
        change.draft("noted", "note").notices.append(
            WINDOWS_FITTED(cell=92.5, small=1, medium=2, large=12_000)
        )
    stored = (hills.folder / "project.scarpline").read_text("utf-8")
    assert "terrain.windows_fitted" in stored and "celdas" not in stored and "To suit" not in stored
    [notice] = Project.open(hills.folder, read_only=True)["noted"].notices
    assert str(notice) == "To suit cells of 92.5 m, the windows are 1, 2 and 12,000 m wide."
    with speaking(languages["es"]):
        assert str(notice) == "Con celdas de 92,5 m, la mayor ventana mide 12.000 m."


def test_a_document_has_its_language_in_its_workers_and_nowhere_else(languages):
    slope, elsewhere = msg("Slope"), []

    def ask_another_thread():
        thread = Thread(target=lambda: elsewhere.append(str(slope)))
        thread.start()
        thread.join()

    with speaking(languages["es"]):
        assert list(in_threads(str, [slope] * 5, threads=2)) == ["Pendiente"] * 5
        ask_another_thread()
    assert str(slope) == "Slope"
    set_language(languages["es"])
    ask_another_thread()
    assert elsewhere == ["Slope", "Pendiente"]
