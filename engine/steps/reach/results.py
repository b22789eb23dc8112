"""A reach in colours, words, tables and a plot."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from engine.figures.content import Plot, Table
from engine.figures.palette import SOURCE
from engine.project import Category, Item, Layer, Project, Style
from engine.reach.rule import GRADE_SHORTENING, GRADE_STEP, GRADES, OVERSHOOT, SOURCE_ZONE, WITHIN_RUN, Rule
from engine.text import listed

HELD_OUT_FILE = "held-out.csv"
COLOURS = {1: "#a6d4f0", 2: "#4f9bd4", 3: "#0b4f94"}
SHORT_OF_COVERAGE = 0.75


def _classes(words: str) -> tuple[Category, ...]:
    return tuple(
        Category(value=grade, label=words.format(label).capitalize(), colour=COLOURS[grade])
        for grade, label in reversed(GRADES.items())
    )


ZONES = (Category(value=SOURCE_ZONE, label="Source", colour=SOURCE), *_classes("Runout, {}"))
LAYERS = (
    Layer(file="reach.tif", style=Style(kind="classes", classes=_classes("{}")), opacity=0.7),
    Layer(
        file="zones.tif",
        title="Source and runout zones",
        style=Style(kind="classes", classes=ZONES),
        opacity=0.7,
    ),
)


def _share(value: float) -> str:
    return f"{value:.0%}" if value >= 0.095 else f"{value:.1%}"


def _named(fields: list[str]) -> str:
    return listed([{"angle": "reach angle", "length": "longest run"}.get(field, field) for field in fields])


def verdict(summary: dict[str, Any]) -> str:
    start = "the mapped sources"
    if summary["from"] == "susceptibility":
        start = f"the most susceptible {_share(summary['source_share'])} of the area"
    km2 = sum(summary["zone_km2"][1:SOURCE_ZONE])
    runout = f"{km2:,.1f} km²" if km2 >= 1 else f"{100 * km2:.1f} ha"
    sentences = [
        f"Debris from {start} could run over another {runout}, {_share(summary['runout_share'])} of "
        "the area. This is a screening, not a simulation."
    ]
    if fit := summary["held_out"]:
        tested = (
            "landslides left out of the calibration" if summary["calibrated"] else "the mapped landslides"
        )
        sentences.append(
            f"On {tested}, the reach covered {fit['coverage']:.0%} of the runout, "
            f"on {fit['area_ratio']:.1f} times their area."
        )
        if fit["coverage"] < SHORT_OF_COVERAGE:
            sentences.append("That is too little to rely on: debris has often gone beyond it.")
        elif fit["length_bias"] > OVERSHOOT:
            sentences.append("Most of them stopped well short of its edge, so it errs on the wide side.")
    else:
        sentences.append("Too few runouts are mapped, or larger than a cell, to check it against.")
    if summary["defaults"]:
        sentences.append(f"It uses the default {_named(summary['defaults'])}, which may not suit this area.")
    return " ".join(sentences)


def cautions(summary: dict[str, Any]) -> Iterator[str]:
    if "length" in summary["calibrated"]:
        yield (
            f"The mapped landslides stopped on steep ground, so the reach ends {summary['length']:,.0f} m from its "
            "sources. A larger landslide, or one that turns into a flow, will go further."
        )
    if "mapped_sources_held" in summary:
        yield (
            f"Slopes outside the reach's sources can fail too: {1 - summary['mapped_sources_held']:.0%} of the "
            "mapped landslides began there, although the map was fitted to them."
        )


def numbers(summary: dict[str, Any]) -> list[tuple[str, str]]:
    def value(field: str, unit: str) -> str:
        origin = "calibrated" if field in summary["calibrated"] else "as set"
        return f"{summary[field]:,g}{unit}, {'default' if field in summary['defaults'] else origin}"

    rows = [("Reach angle", value("angle", "°")), ("Spread", value("spread", "°"))]
    if summary["length"]:
        rows.append(("Longest run", value("length", " m")))
    if fit := summary["held_out"]:
        rows += [
            ("Landslides tested", f"{summary['flows']:,}"),
            ("Runout covered", f"{fit['coverage']:.0%}"),
            ("Reach against mapped area", f"{fit['area_ratio']:.1f} times"),
            ("Median error in length", f"{fit['length_error_m']:,.0f} m ({fit['length_error']:.0%})"),
        ]
    return rows


def present(project: Project, item: Item) -> list[Table | Plot]:
    import pandas as pd

    from engine.figures.reach import draw_lengths

    summary = item.summary
    areas, rule = summary["zone_km2"], Rule(summary["angle"], summary["spread"], summary.get("length"))
    zones = pd.DataFrame(
        {
            "Zone": [zone.label for zone in ZONES],
            "Reach angle (°)": [None, *(rule.at_grade(grade).angle for grade in reversed(GRADES))],
            "Area (km²)": [round(area, 2) for area in areas[:0:-1]],
            "Share of the area (%)": [round(100 * area / sum(areas), 1) for area in areas[:0:-1]],
        }
    )
    if rule.length:
        lengths = (round(rule.at_grade(grade).length or 0) for grade in reversed(GRADES))
        zones.insert(2, "Longest run (m)", pd.array([None, *lengths], "Int64"))
    caption = "The higher the grade, the less mobile the debris that gets there."
    if not summary["held_out"]:
        return [Table("zones", "Source and runout zones", zones, caption)]
    zones["Mapped runout covered (%)"] = [
        None,
        *(round(100 * g["coverage"]) for g in summary["grades"][::-1]),
    ]
    halves = pd.DataFrame(
        {
            "Half": half,
            "Landslides": fit["flows"],
            "Reach angle (°)": fit["angle"],
            "Spread (°)": fit["spread"],
            "Runout covered (%)": round(100 * fit["coverage"]),
            "Area (times)": round(fit["area_ratio"], 1),
            "Length error (m)": round(fit["length_error_m"]),
            "Too short (%)": round(100 * fit["too_short"]),
        }
        for half, fit in enumerate(summary["halves"], 1)
    )
    if any(limits := [fit.get("length") for fit in summary["halves"]]):
        halves.insert(4, "Longest run (m)", limits)
    tests = pd.read_csv(project.path(item, HELD_OUT_FILE)).query("grade == 1")
    return [
        Table("zones", "Source and runout zones", zones, f"{caption} Coverage includes the grades above."),
        Table(
            "held-out",
            "Fit on landslides left out",
            halves,
            "Each half of the landslides, tested with the values that the other half gave. The error in length is "
            "the median; too short means by more than a tenth.",
            in_report=False,
        ),
        Plot(
            "lengths",
            "Reach against mapped length",
            partial(draw_lengths, mapped=tests["mapped_m"].to_numpy(), reached=tests["reach_m"].to_numpy()),
            "Each dot is a landslide left out of the calibration. Below the line, it ran beyond the reach.",
        ),
    ]


def method(project: Project, item: Item) -> str:
    summary = item.summary
    start = "each mapped source"
    if summary["from"] == "susceptibility":
        start = f"every cell with a susceptibility of {summary['least_susceptibility']:.2f} or more"
    sentences = [
        f"Debris was routed downhill over the filled DEM from {start}, until the line back to its start fell "
        f"below a reach angle of {summary['angle']:g}° (Heim 1932). It could stray from the steepest way down by "
        f"one cell, and by {summary['spread']:g}° more as it travelled. The moderate and high grades use angles "
        f"{GRADE_STEP:g}° and {2 * GRADE_STEP:g}° steeper."
    ]
    if length := summary.get("length"):
        why = f", which takes in {WITHIN_RUN:.0%} of the mapped runout" * ("length" in summary["calibrated"])
        sentences.append(
            f"It also stopped after {length:,.0f} m{why}; each higher grade runs {GRADE_SHORTENING:.0%} as far."
        )
    if summary["calibrated"] and item.recipe:
        sentences.append(
            f"The {_named(summary['calibrated'])} came from {summary['flows']:,} mapped landslides, as the "
            f"smallest reach that comes closest to covering {item.recipe.settings['coverage']:g}% of their runout. "
            "The fit was measured by calibrating on each half of them and testing on the other."
        )
    if summary["defaults"]:
        sentences.append(f"For lack of mapped runouts, the default {_named(summary['defaults'])} applied.")
    return " ".join([*sentences, "Volume, speed, forest and protective works play no part."])
