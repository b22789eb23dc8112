"""The sections that show results. Each opens with why the reader should care, then gives the step's own words."""

from engine.exports.report.composer import Composer
from engine.exports.report.validation import judged_maps, list_tests, outcomes
from engine.exports.report.zones import zone_meanings
from engine.exports.views import close_view
from engine.exports.wording import scoped, trust_in_words, zone_rules
from engine.maps.scope import learned_inventories, lineage
from engine.project import Item
from engine.report.content import Findings, Heading
from engine.text import Words, quoted, tr
from engine.workflow.kinds import INVENTORY, MAP, MODEL, TEST, Section, kind_of
from engine.workflow.kinds.models import LocalModel
from engine.workflow.kinds.separation import parts_explained
from engine.workflow.registry import get_step

# Millimetres: a map that shares its page, and one that fills it.
SMALL_MAP, LARGE_MAP = 125, 185


def inventory(composer: Composer) -> None:
    project, mapped = composer.project, composer.inventories
    if not mapped:
        return
    learned = learned_inventories(project, composer.main_map) if composer.main_map else []
    held_out = [item.name for item in mapped if item.held_out and item not in learned]
    composer.say(
        composer.mapped_so_far(),
        tr(
            "The main map was made from the landslides of {names}.",
            names=quoted(item.name for item in learned),
        )
        if learned
        else None,
        tr("Kept aside for testing: {names}.", names=quoted(held_out)) if held_out else None,
    )
    composer.map(mapped[0], tr("The mapped landslides"), "", SMALL_MAP, together_with=mapped[1:])


def inventory_work(composer: Composer) -> None:
    project, mapped = composer.project, composer.inventories
    learned = learned_inventories(project, composer.main_map) if composer.main_map else []
    # Detections that nobody has vouched for are not mapped landslides.
    vouched = [older for item in (*mapped, *learned) for older in lineage(project, item)]
    results = composer.in_section(Section.INVENTORY)
    _each(composer, [item for item in results if item in vouched or not INVENTORY.holds(item)])


def parts(composer: Composer) -> None:
    if splits := composer.in_section(Section.PARTS):
        composer.say(parts_explained(splits))
    for split in splits:
        if len(splits) > 1:
            _heading(composer, split, kind_of(split).title)
        composer.verdict(split)
        composer.map(
            split,
            str(kind_of(split).title),
            tr("A close view of one of the places with the most landslides."),
            105,
            bounds=close_view(composer.project, split, composer.progress),
        )
        composer.details(split)


def validation(composer: Composer) -> None:
    results = composer.in_section(Section.VALIDATION)
    models = [item for item in results if MODEL.holds(item)]
    if any(not model.recipe or model.read(LocalModel).has_score for model in models):
        composer.say(
            tr(
                "A model must be scored on places that were not used to train it. So the area was divided "
                "into regions, and each region was predicted by a model trained on the others. The score is "
                "called AUROC. It is the chance that a landslide is ranked above a place with no "
                "landslide: 0.5 is guessing, and 1 is perfect."
            )
        )
    for model in models:
        if len(models) > 1:
            _heading(composer, model, MODEL.title)
        composer.verdict(model)
        composer.details(model)
    if TEST.items(composer.project):
        composer.add(Heading(tr("Tests on other landslides"), 2))
        list_tests(composer)
    tests = [item for item in results if TEST.holds(item)]
    for test in sorted(tests, key=lambda test: not judged_maps(composer, test)):
        if maps := quoted(judged_maps(composer, test)):
            composer.add(Heading(tr("Test '{name}', which applies to {maps}", name=test.name, maps=maps), 2))
        else:
            composer.add(Heading(tr("Test '{name}', which applies to no map", name=test.name), 2))
        composer.verdict(test)
        composer.details(test)


def maps(composer: Composer) -> None:
    """The zoning has been told in the findings."""
    found = [item for item in composer.in_section(Section.MAPS) if item != composer.zoning]
    if composer.zoning:
        composer.say(
            tr(
                "The zoning combines the mapped landslides with the maps below. Use the zoning for "
                "decisions. The zones of these maps are only intermediate results."
            )
        )
    for item in sorted(found, key=lambda item: not MAP.holds(item)):
        kind = kind_of(item)
        _heading(composer, item, kind.question or kind.title)
        composer.verdict(item)
        title, caption = _title(composer, item), str(kind.caution or "")
        if not MAP.holds(item):
            composer.map(item, title, caption, LARGE_MAP)
            composer.details(item)
            continue
        record = MAP.read(item)
        composer.say(*zone_rules(record), *(trust_in_words(record) if record.score else ()))
        if item != composer.main:
            composer.map(item, title, caption, LARGE_MAP, landslides=True)
        if tested := outcomes(composer, item):
            composer.add(Findings(tuple(tested)))
        else:
            composer.say(tr("This map has not been tested on other landslides."))
        if not composer.zoning and item != composer.main_map:
            zone_meanings(composer, item)
        # A map's numbers repeat those of its model.
        composer.details(item, numbers=record.model is None)


def zoning(composer: Composer) -> None:
    if item := composer.zoning:
        composer.tabled |= {(item.name, "advice"), (item.name, "overrides")}
        composer.details(item)


def exposure(composer: Composer) -> None:
    results = composer.in_section(Section.EXPOSURE)
    for item in results:
        if len(results) > 1:
            _heading(composer, item, kind_of(item).title)
        composer.verdict(item)
        composer.details(item)
        composer.map(item, _title(composer, item), "", SMALL_MAP)


def others(composer: Composer) -> None:
    """Whatever has not been told yet, so that a new step needs no place of its own. Factors are left out."""
    untold = [item for item in composer.results if item.name not in composer.told and not item.output]
    if untold and composer.main_map:
        composer.say(tr("This section is for specialists. It records other work in the project."))
    _each(composer, untold)


def _title(composer: Composer, item: Item) -> str:
    return scoped(composer.project, item, kind_of(item).subject or kind_of(item).title)


def _heading(composer: Composer, item: Item, title: Words) -> None:
    """With the result's name, unless it is the only one of its kind and has the usual name."""
    assert item.recipe
    is_alone = sum(other.kind == item.kind for other in composer.results) == 1
    if not (is_alone and item.name == get_step(item.recipe.step).result):
        title = tr("{title}: {name}", title=title, name=item.name)
    composer.add(Heading(str(title), 2))


def _each(composer: Composer, items: list[Item]) -> None:
    for item in items:
        assert item.recipe
        _heading(composer, item, get_step(item.recipe.step).title)
        composer.verdict(item)
        composer.details(item)
