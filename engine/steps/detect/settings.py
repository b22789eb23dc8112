"""The settings and inputs of detection."""

import re
from typing import Literal

from engine.errors import InputError
from engine.project import Need, Project
from engine.workflow.kinds.reviews import decisions_on
from engine.workflow.settings import Settings, setting

DATE = re.compile(
    r"(?<![0-9a-z])(19[5-9]\d|20\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?([0-3]\d))?)?(?!\d)", re.IGNORECASE
)
"""Year first, as satellites' products are named. The first date in a name is that of the picture."""


def _band(label: str, colour: str) -> int | None:
    return setting(
        None, label, f"The number of the {colour} band in both images, from 1.", low=1, expert=True
    )


class DetectSettings(Settings):
    before: str | None = setting(
        None,
        "Image before",
        "Without one, all bare ground on slopes is outlined, old scars too.",
        kinds=("image",),
        unset="none",
    )
    after: str | None = setting(None, "Image after", "The image that shows the landslides.", kinds=("image",))
    min_slope: float = setting(
        15,
        "Gentlest slope",
        "The steepest fifth of an outline must reach this. 0 turns the slope mask off.",
        low=0,
        high=60,
        unit="°",
    )
    min_area: float = setting(
        200,
        "Smallest area",
        "Smaller outlines are left out, and smaller holes closed.",
        low=0,
        high=1e7,
        unit="m²",
    )
    mask_water: bool = setting(
        True, "Mask water and shadow", "Leave out rivers in flood, lakes and deep shadow."
    )
    mask_cloud: bool = setting(True, "Mask clouds", "Leave out clouds and their thin edges.")
    reference: str | None = setting(
        None,
        "Compare with",
        "An inventory of the same event, for precision and recall.",
        kinds=("inventory",),
        unset="nothing",
        expert=True,
    )
    threshold: float | None = setting(
        None,
        "Threshold",
        "The loss of vegetation that marks a scar: 0 is none, 1 is from lush to bare.",
        low=0.05,
        high=1.2,
    )
    keep: Literal["unrejected", "accepted"] = setting(
        "unrejected", "Keep", "Which candidates count as landslides.", expert=True,
        labels={"unrejected": "all but the rejected", "accepted": "only the accepted"},
    )  # fmt: skip
    bands: Literal["best", "visible"] = setting(
        "best", "Bands", "Near-infrared tells soil from vegetation better than colour does.", expert=True,
        labels={"best": "near-infrared if both have it", "visible": "red, green and blue"},
    )  # fmt: skip
    red: int | None = _band("Red band", "red")
    nir: int | None = _band("Near-infrared band", "near-infrared")
    green: int | None = _band("Green band", "green")
    blue: int | None = _band("Blue band", "blue")
    finest_cell: float = setting(
        2,
        "Finest cell",
        "Sharper images are averaged to about this size, which evens out single trees.",
        low=0.05,
        high=100,
        unit="m",
        expert=True,
    )


def likely_images(project: Project) -> tuple[str | None, str | None]:
    """The images before and after, where the words or the dates in their names leave no doubt."""
    names = [item.name for item in project.of_kind("image")]

    def called(words: str) -> str | None:
        found = [name for name in names if re.search(f"(?<![a-z])({words})(?![a-z])", name.lower())]
        return found[0] if len(found) == 1 else None

    if len(names) == 1:
        return None, names[0]
    before, after = called("before|pre"), called("after|post")
    if len(names) != 2:
        return before, after
    if before != after:
        names.sort(key=lambda name: (name == after) - (name == before))
        return names[0], names[1]
    first, second = (
        tuple(filter(None, found.groups())) if (found := DATE.search(name)) else () for name in names
    )
    if len(first) != len(second) or first == second:
        return None, None
    return (names[0], names[1]) if first < second else (names[1], names[0])


def chosen_images(project: Project, settings: DetectSettings) -> tuple[str | None, str | None]:
    before, after = settings.before, settings.after
    names = [item.name for item in project.of_kind("image")]
    if after is None and names:
        others = [name for name in names if name != before]
        earlier, after = likely_images(project)
        before, after = before or earlier, others[0] if len(others) == 1 else after
        if after is None:
            raise InputError(
                "It is not clear which image shows the landslides.",
                f"Choose the image after the event: {', '.join(names)}.",
                field="after",
                choices=tuple(names),
            )
    if before is not None and before == after:
        raise InputError(
            f"'{after}' cannot be both the image before and the image after.",
            "Choose another, or no image before.",
            field="before",
        )
    return before, after


def inputs(project: Project, settings: DetectSettings) -> dict[str, Need]:
    before, after = chosen_images(project, settings)
    needs = {
        "after": Need(kinds=("image",), name=after),
        "dem": Need(kinds=("dem",)),
        "decisions": decisions_on(after),
    }
    if before:
        needs["before"] = Need(kinds=("image",), name=before)
    if settings.reference:
        needs["reference"] = Need(kinds=("inventory",), name=settings.reference)
    return needs
