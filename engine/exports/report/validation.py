"""Tests in the report: each with what it scored, and with the maps that it speaks for."""

import pandas as pd

from engine.exports.report.composer import EVERY_ROW, Composer
from engine.maps import scores
from engine.maps.standing import tests_of
from engine.project import Item
from engine.text import listed, quoted, sentences, tr
from engine.workflow.kinds import MAP, TEST


def judged_maps(composer: Composer, test: Item) -> list[str]:
    project = composer.project
    return [item.name for item in MAP.items(project) if test in tests_of(project, item)]


def outcome_in_words(composer: Composer, test: Item) -> str:
    record = TEST.read(test)
    if record.until:
        scored = tr(
            "A separate model, trained on landslides up to {until}, scored an AUROC of {auroc:.2f} on later "
            "landslides. That is not the score of the map.",
            until=record.until,
            auroc=record.auroc,
        )
    else:
        scored = tr(
            "On the landslides of '{inventory}', the map '{map}' scored an AUROC of {auroc:.2f}.",
            inventory=record.inventory,
            map=_scored_map(test),
            auroc=record.auroc,
        )
    return sentences(scored, _outcome(composer, test))


def outcomes(composer: Composer, item: Item) -> list[tuple[str, str]]:
    """Of every test of a map, even one that is out of date."""
    return [
        (tr("Test '{name}'", name=test.name), outcome_in_words(composer, test))
        for test in tests_of(composer.project, item)
    ]


def list_tests(composer: Composer) -> None:
    rows = []
    for test in TEST.items(composer.project):
        record, maps = TEST.read(test), quoted(judged_maps(composer, test))
        if not record.until:
            scored = tr("The map '{map}'", map=_scored_map(test))
        elif maps:
            scored = tr("A separate model, made like the model of {maps}", maps=maps)
        else:
            scored = tr("A separate model, different from the model of every map")
        landslides = listed(quoted(record.inventories or (record.inventory,)))
        if record.until:
            landslides = tr("{inventories}, after {until}", inventories=landslides, until=record.until)
        rows.append((test.name, scored, landslides, round(record.auroc, 2), _outcome(composer, test)))
    columns = [tr("Test"), tr("What was scored"), tr("Landslides"), tr("AUROC"), tr("Outcome")]
    composer.table(tr("Every test"), "", pd.DataFrame(rows, columns=columns), EVERY_ROW)


def _scored_map(test: Item) -> str:
    """Releases up to 1.1.0 name it only among the inputs."""
    link = test.recipe.inputs.get("map") if test.recipe else None
    return TEST.read(test).map or listed(list(link.found) if link else [])


def _outcome(composer: Composer, test: Item) -> str:
    skill = TEST.read(test).skill
    if skill.has_failed:
        said = tr("The test failed: the result is not clearly better than guessing.")
    elif skill.is_inconclusive:
        said = tr("The test has too few landslides for a conclusion.")
    else:
        said = scores.against_slope(skill)
    return sentences(said, tr("The test is out of date.") if test in composer.left_out else None)
