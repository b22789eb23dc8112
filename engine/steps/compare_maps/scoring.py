"""Score two maps at the same points, so that neither gains from landslides that it learned from."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely

from engine.maps.ground import (
    read_falls,
    read_landslides,
    read_parts,
    values_at,
    with_sources,
    without_repeats,
)
from engine.modelling.agreement import better_of, fair_landslides
from engine.modelling.decoys import chance
from engine.modelling.level_ground import NO_GROUND, can_fail
from engine.modelling.places import nearest
from engine.modelling.rates import held_by_top
from engine.modelling.study_area import Landslides, touching_pairs
from engine.modelling.testing import CELLS
from engine.modelling.validation import in_folds
from engine.progress import Progress
from engine.project import Item, Project
from engine.rasterise import marked
from engine.steps.compare_maps.settings import CompareMapsSettings
from engine.text.phrases.comparison import TOO_FEW
from engine.training.cutting import cut_of_model, targets_of
from engine.training.inputs import parts_by_inventory
from engine.training.saved import SavedModel, load_model
from engine.training.scoring_ground import FEWEST, places_to_score, scoring_ground, seen_by
from engine.training.stack import FactorStack
from engine.workflow.kinds import INVENTORY, MAP
from engine.workflow.kinds.comparison import Contest, ScoredBy, SideScore
from engine.workflow.kinds.models import LocalModel
from engine.workflow.step import Run


def score_both(
    run: Run[CompareMapsSettings], maps: Sequence[Item], shared: np.ndarray, progress: Progress
) -> tuple[Contest | None, list[list[list[float]]]]:
    """Also returns the prediction rates of both maps and of slope alone."""
    project, grid, quiet, records = run.project, run.grid, progress.quiet(), [MAP.read(item) for item in maps]
    learned = {name for record in records for name in record.inventories}
    inventories = [item for item in run.items("mapped") if item.name not in learned] or run.items("mapped")
    if not inventories:
        return None, []
    ids, outlines, _ = everywhere = without_repeats(read_landslides(project, inventories, None, quiet), quiet)
    if not len(ids) or len(Landslides.on(shared, grid, everywhere, quiet)) < FEWEST:
        progress.notice(TOO_FEW(fewest=FEWEST))
        return None, []
    models = [project[record.model] if record.model else None for record in records]
    has_outlines = any(INVENTORY.read(item).polygons for item in inventories)
    cutter = next(filter(cut_of_model, models), None) if has_outlines else None
    cut = cut_of_model(cutter)
    parts = parts_by_inventory(project, cutter.recipe.inputs) if cutter and cutter.recipe else {}
    if all(item.name in parts for item in inventories):  # They were cut for that model already.
        shapes = with_sources(everywhere, read_parts(project, inventories, parts, progress.part(0, 0.2)))
    else:
        shapes = ids, outlines, targets_of(project, outlines, cut, progress.part(0, 0.2))
    seen, fall = [seen_by(project, model, quiet) for model in models], read_falls(project, quiet)
    fall[~shared] = NO_GROUND
    least_slope = min(record.least_slope for record in records)
    areas, lines, finding = run.items("area"), run.items("lines"), progress.part(0.2, 0.3)
    surveyed = scoring_ground(project, fall, shapes, np.concatenate(seen), areas, lines, least_slope, finding)

    landslides = surveyed.landslides
    if len(landslides) < FEWEST:
        progress.notice(TOO_FEW(fewest=FEWEST))
        return None, []
    known = [touching_pairs(landslides.outlines, own, grid.cell, quiet)[0] for own in seen]
    can_refit = [bool(model and model.recipe and model.read(LocalModel).has_score) for model in models]
    scored = fair_landslides(len(landslides), known, can_refit, FEWEST)
    landslides = landslides.take(scored)
    placing = progress.part(0.3, 0.35)
    probes, decoys = places_to_score(run, landslides, surveyed.cells, (outlines, *seen), cut, placing)
    x, y = np.append(probes.x, decoys.x), np.append(probes.y, decoys.y)

    def read(side: int, share: Progress) -> tuple[ScoredBy, np.ndarray]:
        model, is_new = models[side], not np.isin(known[side], scored).any()
        if is_new or not (model and can_refit[side]):
            return "map" if is_new else "seen", values_at(project.path(maps[side]), x, y, share)
        values = _without_own_region(
            project, load_model(project, model), landslides, probes.owner, x, y, share
        )
        values[~marked(can_fail(fall, records[side].least_slope), grid, x, y)] = 0
        return "folds", values

    both = read(0, progress.part(0.35, 0.65)), read(1, progress.part(0.65, 0.95))
    ways, found = [way for way, _ in both], [row for _, row in both]
    values = [row[: len(probes.x)] for row in found]
    outcomes = [
        probes.judge(row) for row in (*values, values_at(run.path("slope"), probes.x, probes.y, quiet))
    ]
    first, second = (
        SideScore(
            scored_by=way,
            auroc=outcome.auroc,
            auroc_low=outcome.interval[0],
            auroc_high=outcome.interval[1],
            top_fifth_share=held_by_top(outcome.rates),
        )
        for way, outcome in zip(ways, outcomes, strict=False)
    )
    difference, noise = second.auroc - first.auroc, probes.noise(*values)
    contest = Contest(
        inventories=tuple(item.name for item in inventories),
        landslides=len(landslides),
        left_out=len(surveyed.landslides) - len(landslides),
        scored_on="source" if cut else "whole",
        first=first,
        second=second,
        auroc_slope=outcomes[2].auroc,
        auroc_chance=max(
            chance(decoys, row[len(own) :], own[-CELLS:]) for row, own in zip(found, values, strict=True)
        ),
        difference=difference,
        noise=noise,
        better=better_of(difference, noise, ways[0] == "seen", ways[1] == "seen"),
    )
    return contest, [np.round(outcome.rates, 4).tolist() for outcome in outcomes]


def _without_own_region(
    project: Project,
    saved: SavedModel,
    landslides: Landslides,
    owner: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    progress: Progress,
) -> np.ndarray:
    """Each place by the model that lacked its region. The first places lie in the landslides, and go with them."""
    points, slid = saved.samples.points, saved.samples.points.take(saved.samples.label)
    region = points.fold[nearest(np.column_stack([points.x, points.y]), np.column_stack([x, y]))[0]]
    tree = shapely.STRtree(shapely.points(slid.x, slid.y))
    region[: len(owner)] = slid.fold[tree.query_nearest(landslides.outlines, all_matches=False)[1]][owner]
    stack = FactorStack.named(project, saved.description.factors)
    table, values = stack.at(x, y, progress.part(0, 0.2)), np.empty(len(x), np.float32)

    def predict(fold: int, share: Progress) -> None:
        model = saved.fold_model(fold, share)
        values[region == fold] = model.predict(table[:, region == fold], share.quiet())

    list(in_folds(predict, np.unique(region).tolist(), progress.part(0.2, 1)))
    return values
