"""Tables, and settings that apply only sometimes, on a toy step."""

import sys
from types import SimpleNamespace

import pytest

from engine.cli import reference
from engine.errors import InputError
from engine.exports import Details, ExportOptions
from engine.imports.options import AddOptions, DemOptions
from engine.project import Facts, Project
from engine.text import msg
from engine.workflow import registry
from engine.workflow.description import Description
from engine.workflow.kinds import KINDS
from engine.workflow.kinds.kind import Kind
from engine.workflow.step import Step
from tests.toy_settings import Band, RateSettings


@pytest.fixture
def rate(hills, cli, monkeypatch, tmp_path):
    """Run the toy step as a command, with a CSV file of these bytes if given."""
    step = Step(
        "rate", "Rate", "Rates.", "rated", RateSettings, lambda *_: {}, lambda run: run.result("rated"),
        describe=lambda *_: Description("Rated."),
    )  # fmt: skip
    monkeypatch.setitem(sys.modules, "engine.steps.rate", SimpleNamespace(STEP=step))
    monkeypatch.setitem(registry.STEP_MODULES, "rate", "engine.steps.rate")
    monkeypatch.setitem(KINDS, "rated", Kind("rated", msg("Rated"), Facts))
    hills.close()

    def rate(*options, table=None, status=0):
        if table is not None:
            (tmp_path / "bands.csv").write_bytes(table)
            options += ("--bands", tmp_path / "bands.csv")
        return cli("run", hills.folder, "rate", *options, status=status).err

    rate.stored = lambda: Project.open(hills.folder, read_only=True)["rated"].recipe.settings
    return rate


@pytest.mark.parametrize(
    "table",
    [
        'name,up_to,rating,build\n"llano, fácil",7.5,,\nsteep,40,2,no\n'.encode(),
        "Up to;Name;Build;Rating;\r\n7,5;llano, fácil\r\n;;;;\r\n40;steep;no;2;\r\n".encode("utf-8-sig"),
    ],
)
def test_a_table_goes_from_a_csv_file_into_the_recipe(rate, table):
    assert "no effect" not in rate(table=table)
    assert RateSettings.parse(rate.stored()).bands == (
        Band(name="llano, fácil", up_to=7.5),
        Band(name="steep", up_to=40, rating=2, build=False),
    )


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (
            b"name,up_to\na,5\nb,95",
            "In row 2 of the table 'Bands', Up to cannot be 95. It should be at most 90.",
        ),
        (b"name,up_to\na,x", "Up to cannot be x. It should be a number"),
        (b"name,up_to\na,", "In row 1 of the table 'Bands', Up to is empty."),
        (b"name,up_to,rating\na,5,4", "Rating cannot be 4. Choose 1, 2 or 3."),
        (
            b"name,up_to,rating\na,5,3",
            "Row 1 of the table 'Bands' cannot be used. Nobody may build at rating 3.",
        ),
        (b"name,up_to\na,50\nb,5", "The table 'Bands' cannot be used. Put the gentlest band first."),
        (b"name,upto\na,5", "The column 'upto' of"),
        (b"name,name\na,b", "The column 'name' of"),
        (b"name,up_to\na,5,5", "more cells than there are columns"),
        (b"name,up_to\nf\xe1cil,5", "Save it as CSV UTF-8."),
        (b"", "is empty"),
    ],
)
def test_a_bad_table_is_refused_with_the_place_and_the_remedy(rate, table, said):
    printed = rate(table=table, status=2)
    assert said in printed and printed.endswith("(--bands)\n")


def test_a_missing_file_is_refused(rate, tmp_path):
    assert "columns 'name', 'up_to', 'rating' and 'build'" in rate("--bands", tmp_path / "no.csv", status=2)


def test_a_setting_without_effect_brings_a_notice_every_time_and_no_error(rate):
    for _ in range(2):
        assert "'Limit' (--limit) has no effect here. It applies only to one limit." in rate("--limit", 20)
    assert "no effect" not in rate("--limit", 20, "--way", "limit")


def test_only_what_applied_is_put_in_words():
    assert RateSettings(way="limit", limit=30).in_words() == [("Way", "limit"), ("Limit", "30°")]
    assert RateSettings(way="limit").in_words() == [("Way", "limit")]
    assert RateSettings(bands=(Band(name="all", up_to=90),), limit=30).in_words() == [
        ("Bands", "(Name: all; Up to: 90°; Rating: 1; May build: yes)")
    ]


def test_the_reference_gives_the_columns_and_when_a_setting_applies(rate):
    text = reference.reference()
    assert "From 0 to 90°. It applies only to one limit." in text
    assert "`up_to`: Its steepest slope. From 0 to 90°. Required." in text


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"limit": -1}, "Limit cannot be -1. It should be at least 0."),
        ({"limit": "nan"}, "Limit cannot be nan. It should be a number, such as 1500 or 0.5."),
        ({"way": "up"}, "Way cannot be up. Choose bands or limit."),
        ({"bands": 3}, "The table 'Bands' cannot be used. It should be a list."),
        ({"bands": [3]}, "Row 1 of the table 'Bands' cannot be used. It should be a row of named values."),
        ({"wya": 1}, "There is no setting 'wya'. The settings are 'way', 'limit' and 'bands'."),
    ],
)
def test_a_refusal_is_in_our_own_words(values, said):
    with pytest.raises(InputError) as refusal:
        RateSettings.parse(values)
    assert str(refusal.value) == said


def test_every_rule_of_when_a_setting_applies_is_also_a_sentence():
    groups = [registry.get_step(name).settings for name in registry.STEP_NAMES]
    assert not [
        f"{group.__name__}.{name}"
        for group in (*groups, AddOptions, DemOptions, ExportOptions, Details)
        for name, one in group.declared().items()
        if bool(one.applies) != bool(one.when)
    ]
