"""The tests that judged a map, and the warnings that it and all that rests on it must carry."""

from engine.judgement.rules import MOST_INCONSISTENT, is_consistent
from engine.project import Item, Project
from engine.project.staleness import inputs_behind
from engine.text import tr
from engine.workflow.kinds import MAP, MODEL, TEST
from engine.workflow.kinds.models import BorrowedModel


def tests_of(project: Project, item: Item) -> list[Item]:
    """Those of this map, of another map of its model, and of that model's method on later landslides."""
    model = MAP.read(item).model
    twins = {other.name for other in MAP.items(project) if model and MAP.read(other).model == model}
    judged = twins | {item.name, model}
    return [
        test
        for test in TEST.items(project)
        if test.recipe
        and any(
            judged & link.found.keys() for key, link in test.recipe.inputs.items() if key in ("map", "model")
        )
    ]


def maps_behind(project: Project, item: Item) -> list[Item]:
    """The item itself if it is a map, and the maps that it was made from."""
    names = {item.name, *inputs_behind(project.items, item.name)}
    return [other for other in MAP.items(project) if other.name in names]


def warnings_of(project: Project, item: Item) -> list[str]:
    return list(
        dict.fromkeys(text for found in maps_behind(project, item) for text in _warnings(project, found))
    )


def _warnings(project: Project, item: Item) -> list[str]:
    record, found = MAP.read(item), []
    if record.score and record.score.skill.is_guesswork:
        found.append(tr("Do not base decisions on this map: its model is not clearly better than guessing."))
    if not is_consistent(record.consistency_ratio or 0):
        found.append(
            tr(
                "The weights of this map come from comparisons that contradict each other: their consistency ratio "
                "is {ratio:.3f}, and should be {most} or less.",
                ratio=record.consistency_ratio,
                most=MOST_INCONSISTENT,
            )
        )
    model = project.get(record.model) if record.model else None
    if model and MODEL.holds(model) and not model.recipe:
        found += model.read(BorrowedModel).warnings
    failed = [test for test in tests_of(project, item) if TEST.read(test).skill.has_failed]
    stale = project.stale() if failed else {}
    return found + [_failure(test, is_stale=test.name in stale) for test in failed]


def _failure(test: Item, *, is_stale: bool) -> str:
    """A failed test that goes out of date still warns, until it is run again."""
    record = TEST.read(test)
    if is_stale:
        return tr(
            "Do not base decisions on this map until '{test}' is updated. When that test was last run, the "
            "map was not clearly better than guessing.",
            test=test.name,
        )
    if record.until:
        return tr(
            "Do not base decisions on this map. A model was made in the same way from the landslides up to "
            "{until}. On the later landslides, it was not clearly better than guessing (AUROC {auroc:.2f}).",
            until=record.until,
            auroc=record.auroc,
        )
    return tr(
        "Do not base decisions on this map: on the landslides of '{inventory}', it was not clearly better "
        "than guessing (AUROC {auroc:.2f}).",
        inventory=record.inventory,
        auroc=record.auroc,
    )
