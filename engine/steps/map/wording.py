"""A map in plain words, from its summary."""

from engine.modelling.credibility import is_guesswork, is_weak
from engine.modelling.zones import ZONINGS
from engine.project import Item, Project
from engine.steps.train.wording import Summary, doubt, grade, quoted, regional, score_text
from engine.text import listed

UNLIKE_CELLS = 1.2


def share_text(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def doubt_from_home(summary: Summary) -> str:
    """What a model from elsewhere was already warned of there."""
    if summary.get("guesswork_at_home"):
        return "Do not base decisions on this model: even where it was trained it could not be told from guessing. "
    if suspects := [suspect["factor"] for suspect in summary["suspect_factors"]]:
        return f"Do not rely on this model yet: {quoted(suspects)} may have been its inventory in disguise. "
    return ""


def verdict(summary: Summary) -> str:
    zones = summary["zones"]
    top = zones[-max(1, round(0.4 * len(zones))) :]
    which = f"{len(top)} highest zones cover" if len(top) > 1 else "highest zone covers"
    if len(zones) in (4, 5):
        which = "high and very high zones cover"
    text = f"The {which} {sum(zone['area_share'] for zone in top):.0%} of the area"
    if "auroc" not in summary:
        text = (
            f"{doubt_from_home(summary)}{text}. The model was trained elsewhere, so its score does not hold here: "
            "test the map on local landslides."
        )
    elif is_guesswork(summary):
        text = f"Do not base decisions on this map: its model cannot be told from guessing. {text}."
    else:
        held = sum(zone["unseen_share"] for zone in top)
        if any(zone["surveyed_share"] != zone["area_share"] for zone in top):
            text += f" and {sum(zone['surveyed_share'] for zone in top):.0%} of its surveyed part"
        text = f"{doubt(summary)}{text}, with {held:.0%} of the landslides that the model had not seen."
        if is_weak(summary):
            text += (
                f" Its model is {grade(summary)} (AUROC {summary['auroc']:.2f}), so it is only a rough guide."
            )
        text += regional(summary)
    if summary["outside_share"]:
        text += (
            f" On {share_text(summary['outside_share'])} of the area (hatched) the ground is unlike any it learned "
            "from, and it is guessing."
        )
    return f"{text} The values rank places against each other; they are not a probability of failure."


def numbers(summary: Summary) -> list[tuple[str, str]]:
    return [
        ("Model", summary["model"]),
        *([("AUROC, spatial folds", score_text(summary))] if "auroc" in summary else []),
        ("Zones by", ZONINGS[summary["zoning"]]),
        ("Unfamiliar ground (hatched)", share_text(summary["outside_share"])),
        ("Usual uncertainty (spread)", f"± {summary['spread_median']:.2f}"),
    ]


def notices(summary: Summary, model_cell: float, cell: float) -> list[str]:
    found = [
        f"Classes of '{factor}' that training never saw are mapped, but hatched as guesses: {quoted(classes)}."
        for factor, classes in summary["unseen_classes"].items()
    ]
    found += [
        f"'{factor}' has no value on {share_text(share)} of the DEM. Its usual value stands in there, and those "
        "cells are hatched as guesses."
        for factor, share in summary["gap_shares"].items()
    ]
    if max(cell / model_cell, model_cell / cell) > UNLIKE_CELLS:
        found.append(
            f"The model learned from cells of {model_cell:.3g} m and these are {cell:.3g} m. Slope and curvature "
            "change with the size of a cell, so the map may be biased."
        )
    if empty := [zone["label"].lower() for zone in summary["zones"] if not zone["area_share"]]:
        found.append(f"No cell falls in these zones: {listed(empty)}.")
    return found


def method(project: Project, item: Item) -> str:
    summary = item.summary
    every = summary["spread_cell"]
    thinned = f", measured every {every:.4g} m" if every > project.grid.cell else ""
    return (
        f"The model '{summary['model']}' was applied to every cell of the DEM, and its values were cut into "
        f"{len(summary['zones'])} zones ({ZONINGS[summary['zoning']].lower()}). The spread is the standard deviation "
        f"between the models of the folds{thinned}. The area of applicability follows Meyer and Pebesma (2021), with "
        "factors weighted by their permutation importance; cells with a class that training never saw, or with a "
        "gap in a factor, lie outside it."
    )
