"""The sections that show results. Each opens with why the reader should care, then gives the step's own words."""

import pandas as pd

from engine.exports.report.composer import Composer
from engine.exports.results import ancestors, failed_test
from engine.exports.views import close_view
from engine.exports.wording import SUBJECTS, score_in_words
from engine.project import Item
from engine.report.content import Heading
from engine.workflow.kinds import STATISTICS
from engine.workflow.registry import describe, get_step

# Millimetres: a map that shares its page, and one that fills it.
SMALL_MAP, LARGE_MAP = 125, 200
# What to do in a zone where landslides are at least this many times as common as in the area as a whole.
CARE = (
    (2.5, "Build elsewhere if there is a choice. If not, have the slope investigated first."),
    (1.2, "Have a geologist inspect the site before building or cutting."),
    (0.5, "Take care with cuts, fills and drainage. Have large works inspected."),
    (0.0, "Ordinary care. Look at the slopes above, since debris can arrive from there."),
)


def inventory(composer: Composer) -> None:
    landslides, description = composer.inventory, composer.result("describe")
    if not landslides:
        return
    described = (
        description if description and STATISTICS.read(description).inventory == landslides.name else None
    )
    found = describe(composer.project, described or landslides).verdict.replace(
        f"'{landslides.name}' holds", "The inventory holds"
    )
    why = "The map is learned from the landslides that have been mapped, and checked against them."
    composer.say(why if composer.result("map") else None, found)
    composer.map(landslides, "The mapped landslides", "", SMALL_MAP)
    if described:
        composer.details(described)
    behind = [landslides, *ancestors(composer.project, landslides)]
    _each(composer, [item for item in composer.results if item in behind and item.kind == "inventory"])


def parts(composer: Composer) -> None:
    if split := composer.result("separate"):
        composer.say(
            "Only the upper part of a landslide, its source, gave way. The rest, its runout, was run over by the "
            "debris. Sources show what kind of ground fails, and runouts show how far debris travels."
        )
        composer.verdict(split)
        caption = "A close view of one of the places where landslides lie thickest."
        composer.map(
            split,
            "Sources and runouts",
            caption,
            105,
            bounds=close_view(composer.project, split, composer.progress),
        )
        composer.details(split, plots=False)


def validation(composer: Composer) -> None:
    if model := composer.result("train"):
        composer.say(
            "A model is worth only what it can tell about ground that it has not seen. So the area was cut into "
            "regions, and each was predicted by a model trained on the others. The score, called AUROC, is the "
            "chance that a landslide is ranked above a place without one: 0.5 is guessing, and 1 is perfect."
        )
        composer.verdict(model)
        composer.details(model)
    _each(composer, composer.results_of("test"))


def maps(composer: Composer) -> None:
    for step, heading, caption in (
        ("map", "Where slopes may fail", "The zones rank the ground; they are not probabilities."),
        (
            "reach",
            "Where debris may go",
            "Ground in a runout zone can be struck even if it is level and stable.",
        ),
    ):
        if item := composer.result(step):
            composer.add(Heading(heading, 2))
            composer.verdict(item)
            composer.map(item, SUBJECTS[item.kind], caption, LARGE_MAP)
            if step == "map":
                _zone_meanings(composer, item)
            # A map's numbers repeat those of its model.
            composer.details(item, numbers=step != "map")


def exposure(composer: Composer) -> None:
    if item := composer.result("exposure"):
        composer.verdict(item)
        composer.details(item)
        composer.map(item, SUBJECTS[item.kind], "", SMALL_MAP)


def others(composer: Composer) -> None:
    """Whatever has not been told yet, so that a new step needs no place of its own. Factors are left out."""
    untold = [item for item in composer.results if item.name not in composer.told and not item.output]
    if untold and composer.result("map"):
        composer.say("This section is for specialists. It records other work that the project holds.")
    _each(composer, untold)


def _zone_meanings(composer: Composer, item: Item) -> None:
    """Only for a map whose score can be believed, and by the landslides that its model had not seen."""
    if not score_in_words(item.summary) or failed_test(composer.project, item):
        return
    zones = [zone for zone in reversed(item.summary["zones"]) if zone["surveyed_share"]]
    ratios = [zone["unseen_share"] / zone["surveyed_share"] for zone in zones]
    # By chance, a small zone can hold fewer landslides than a lower one. It never gets less care.
    care = [next(text for least, text in CARE if max(ratios[n:]) >= least) for n in range(len(zones))]
    rows = zip(
        (zone["label"] for zone in zones), (f"{ratio:.1f} times" for ratio in ratios), care, strict=True
    )
    composer.table(
        "What the zones mean",
        "How common landslides that the model had not seen are in each zone, against the area as a whole. The care "
        "is a general suggestion; local rules come first.",
        pd.DataFrame(rows, columns=["Zone", "Landslides, against the average", "Suggested care"]),
    )


def _each(composer: Composer, items: list[Item]) -> None:
    for item in items:
        assert item.recipe
        step = get_step(item.recipe.step)
        composer.add(
            Heading(str(step.title) if item.name == step.result else f"{step.title}: {item.name}", 2)
        )
        composer.verdict(item)
        composer.details(item)
