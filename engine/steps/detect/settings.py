"""The settings and inputs of detection."""

import re
from typing import Literal

from engine.errors import InputError
from engine.project import Need, Project
from engine.text import Message, msg, tr
from engine.workflow.kinds import AREA, DEM, DETECTOR, IMAGE, INVENTORY
from engine.workflow.kinds.reviews import decisions_on, strokes_on
from engine.workflow.settings import Settings, setting

DATE = re.compile(
    r"(?<![0-9a-z])(19[5-9]\d|20\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?([0-3]\d))?)?(?!\d)", re.IGNORECASE
)
"""Year first, as satellites' products are named. The first date in a name is that of the picture."""


def _band(label: Message, help: Message) -> int | None:
    return setting(None, label, help, low=1, expert=True)


def _learns(settings: "DetectSettings") -> bool:
    return settings.method == "learning"


LEARNS = msg("It does not apply to the loss of vegetation alone.")


class DetectSettings(Settings):
    before: str | None = setting(
        None,
        msg("Image before"),
        msg("Without one, old scars are outlined too."),
        kinds=(IMAGE.name,),
        unset=msg("none"),
    )
    after: str | None = setting(
        None, msg("Image after"), msg("The image that shows the landslides."), kinds=(IMAGE.name,)
    )
    examples: str | None = setting(
        None,
        msg("Learn from"),
        msg(
            "An inventory of landslides that show in the image. Other ground is unknown, except inside a surveyed area."
        ),
        kinds=(INVENTORY.name,),
        unset=msg("no inventory"),
        applies=_learns,
        when=LEARNS,
    )
    min_slope: float = setting(
        15,
        msg("Gentlest slope"),
        msg("The steepest fifth of an outline must reach this. 0 turns the slope mask off."),
        low=0,
        high=60,
        unit="°",
    )
    min_area: float = setting(
        200,
        msg("Smallest area"),
        msg("Smaller outlines are left out, and smaller holes closed."),
        low=0,
        high=1e7,
        unit="m²",
    )
    mask_water: bool = setting(
        True, msg("Mask water and shadow"), msg("Leave out rivers in flood, lakes and deep shadow.")
    )
    mask_cloud: bool = setting(True, msg("Mask clouds"), msg("Leave out clouds and their thin edges."))
    detector: str | None = setting(
        None,
        msg("Detector"),
        msg("A detector that was taught on other images and saved."),
        kinds=(DETECTOR.name,),
        unset=msg("ready-made"),
        expert=True,
        applies=_learns,
        when=LEARNS,
    )
    method: Literal["learning", "vegetation"] = setting(
        "learning",
        msg("Method"),
        msg("The loss of vegetation alone is faster, but it learns nothing and fails in dry country."),
        expert=True,
        labels={"learning": msg("all the evidence"), "vegetation": msg("loss of vegetation alone")},
    )
    reference: str | None = setting(
        None,
        msg("Compare with"),
        msg("An inventory of the same event, for precision and recall."),
        kinds=(INVENTORY.name,),
        unset=msg("nothing"),
        expert=True,
    )
    threshold: float | None = setting(
        None,
        msg("Threshold"),
        msg("The score that marks a landslide. A lower threshold outlines more ground."),
        low=0.05,
        high=1.2,
    )
    keep: Literal["unrejected", "accepted"] = setting(
        "unrejected",
        msg("Keep"),
        msg("Which candidates count as landslides."),
        expert=True,
        labels={"unrejected": msg("all but the rejected"), "accepted": msg("only the accepted")},
    )
    bands: Literal["best", "visible"] = setting(
        "best",
        msg("Bands"),
        msg("Near-infrared tells soil from vegetation better than colour does."),
        expert=True,
        labels={"best": msg("near-infrared if both have it"), "visible": msg("red, green and blue")},
    )
    red: int | None = _band(msg("Red band"), msg("The number of the red band in both images, from 1."))
    nir: int | None = _band(
        msg("Near-infrared band"), msg("The number of the near-infrared band in both images, from 1.")
    )
    green: int | None = _band(msg("Green band"), msg("The number of the green band in both images, from 1."))
    blue: int | None = _band(msg("Blue band"), msg("The number of the blue band in both images, from 1."))
    finest_cell: float = setting(
        2,
        msg("Finest cell"),
        msg("Sharper images are averaged to about this size, which evens out single trees."),
        low=0.05,
        high=100,
        unit="m",
        expert=True,
    )


def likely_images(project: Project) -> tuple[str | None, str | None]:
    """The images before and after, where the words or the dates in their names leave no doubt."""
    names = [item.name for item in IMAGE.items(project)]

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
    names = [item.name for item in IMAGE.items(project)]
    if after is None and names:
        others = [name for name in names if name != before]
        earlier, after = likely_images(project)
        before, after = before or earlier, others[0] if len(others) == 1 else after
        if after is None:
            raise InputError(
                tr("It is not clear which image shows the landslides."),
                tr("Choose the image after the event: {names}.", names=", ".join(names)),
                field="after",
                choices=tuple(names),
            )
    if before is not None and before == after:
        raise InputError(
            tr("'{name}' cannot be both the image before and the image after.", name=after),
            tr("Choose another, or no image before."),
            field="before",
        )
    return before, after


def inputs(project: Project, settings: DetectSettings) -> dict[str, Need]:
    before, after = chosen_images(project, settings)
    needs = {
        "after": Need(kinds=(IMAGE.name,), name=after),
        "dem": Need(kinds=(DEM.name,)),
        "decisions": decisions_on(after),
    }
    if before:
        needs["before"] = Need(kinds=(IMAGE.name,), name=before)
    if _learns(settings):
        needs["strokes"] = strokes_on(after)
        if settings.detector:
            needs["detector"] = Need(kinds=(DETECTOR.name,), name=settings.detector)
        if settings.examples:
            needs["examples"] = Need(kinds=(INVENTORY.name,), name=settings.examples)
            needs["surveyed"] = Need(kinds=(AREA.name,), count="every")
    if settings.reference:
        needs["reference"] = Need(kinds=(INVENTORY.name,), name=settings.reference)
    return needs
