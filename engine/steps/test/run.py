"""Score a trial on the surveyed slopes."""

from __future__ import annotations

import json

import geopandas as gpd
import numpy as np

from engine.errors import InputError
from engine.figures.palette import BLUE
from engine.inventory import ID
from engine.io.vector import write_vectors
from engine.maps.ground import read_falls, values_at
from engine.modelling.decoys import chance
from engine.modelling.level_ground import NO_GROUND, can_fail
from engine.modelling.rates import held_by_top, one_vote_each
from engine.modelling.study_area import ID_BLOCK, Landslides, touching_pairs
from engine.modelling.testing import CELLS, Outcome
from engine.modelling.zones import zone_of
from engine.progress import Progress
from engine.project import Category, Draft, Layer, Style
from engine.rasterise import marked
from engine.steps.test.history import by_year, reactivation
from engine.steps.test.settings import CURVES_FILE, TestSettings, model_behind, training_settings
from engine.steps.test.trials import by_date, by_inventory
from engine.text import tr
from engine.text.phrases.maps import FOUND, MISSED
from engine.text.phrases.training import TOUCH_SEEN
from engine.training.coverage import cells_with_values
from engine.training.scoring_ground import FEWEST, places_to_score, scoring_ground
from engine.workflow.kinds import MAP, TEST
from engine.workflow.kinds.maps import MapRecord, Zone
from engine.workflow.kinds.models import TestRecord
from engine.workflow.step import Run

TESTED_FILE = "tested.gpkg"
OUTCOMES = (
    Category(value="found", label=FOUND, colour=BLUE),
    Category(value="missed", label=MISSED, colour="#000000"),
)


def score(run: Run[TestSettings]) -> None:
    project, progress, grid, tested = run.project, run.progress, run.grid, run.optional("map")
    trial = (by_date if run.settings.splits else by_inventory)(run, progress.part(0, 0.6))
    fall = read_falls(project, progress.part(0.6, 0.63, tr("Finding the surveyed area")))
    if tested:
        fall[~cells_with_values(project, tested, progress.quiet())] = NO_GROUND
    infers = training_settings(model_behind(project, run.settings), None).survey == "inferred"
    surveyed = scoring_ground(
        project,
        fall,
        trial.shapes,
        trial.seen,
        run.items("area"),
        run.items("lines") if infers else None,
        trial.least_slope,
        progress.part(0.63, 0.7, tr("Finding the surveyed area")),
    )
    candidates = surveyed.landslides
    known, _ = touching_pairs(candidates.outlines, trial.seen, grid.cell, progress)
    landslides = candidates.take(np.setdiff1d(np.arange(len(candidates)), known))
    left_out = len(candidates) - len(landslides)
    if len(landslides) < FEWEST:
        raise InputError(
            tr(
                "Of the {total:,} landslides for the test, {seen:,} touch a training landslide. That leaves "
                "{left}, and a score needs {fewest} or more.",
                total=len(candidates),
                seen=left_out,
                left=len(landslides),
                fewest=FEWEST,
            ),
            tr("Test on landslides that are new."),
            field="until" if run.settings.splits else "inventory",
        )
    if left_out:
        progress.notice(TOUCH_SEEN(count=left_out))
    mapped, placing = (trial.shapes[1], trial.seen), progress.part(0.7, 0.8, tr("Scoring"))
    probes, decoys = places_to_score(run, landslides, surveyed.cells, mapped, trial.cut, placing)
    x, y = np.append(probes.x, decoys.x), np.append(probes.y, decoys.y)
    found = trial.values_at(x, y, progress.part(0.8, 0.95, tr("Scoring")))
    # A landslide on ground that the map calls level is a miss, and is not excused.
    found[~marked(can_fail(fall, surveyed.least_slope), grid, x, y)] = 0
    values, on_decoys = np.split(found, [len(probes.x)])
    slopes = values_at(run.path("slope"), probes.x, probes.y, progress)
    outcome, slope = probes.judge(values), probes.judge(slopes)

    result, judged = run.result(TEST.name), MAP.read(tested) if tested else None
    result.record = TestRecord(
        auroc=outcome.auroc,
        auroc_low=outcome.interval[0],
        auroc_high=outcome.interval[1],
        auroc_slope=slope.auroc,
        slope_noise=probes.noise(values, slopes),
        auroc_chance=chance(decoys, on_decoys, values[-CELLS:]),
        top_fifth_share=held_by_top(outcome.rates),
        suspect_factors=trial.doubts.suspect_factors,
        disguised_factors=trial.doubts.disguised_factors,
        inventory=trial.inventories[0],
        inventories=trial.inventories,
        landslides=len(landslides),
        left_out=left_out,
        scored_on="source" if trial.cut else "whole",
        zones=_zones(judged, values, probes.owner) if judged else (),
        map=tested.name if tested else None,
        auroc_spatial=judged.score.auroc if judged and judged.score else None,
        date_field=trial.split.field if trial.split else None,
        until=trial.split.until if trial.split else None,
        trained_on=trial.trained_on,
        years=by_year(trial.years.reindex(landslides.ids), probes, values, slopes, outcome, progress.quiet()),
        reactivation=reactivation(trial, surveyed, grid, progress.quiet()),
    )
    _store(result, grid.crs, landslides, outcome, slope, progress.part(0.95, 1))


def _zones(judged: MapRecord, values: np.ndarray, owner: np.ndarray) -> tuple[Zone, ...]:
    """By the map's values alone: it would prove nothing that mapped landslides are put in its highest zone."""
    zone, count = zone_of(values, np.array(judged.breaks, np.float32)) - 1, len(judged.zones)
    votes = np.bincount(zone[: len(owner)], one_vote_each(owner), count)
    ground = np.bincount(zone[-CELLS:], minlength=count) / CELLS
    return tuple(
        Zone(
            zone=row.zone,
            label=row.label,
            from_=row.from_,
            to=row.to,
            surveyed_share=share,
            unseen_share=held,
        )
        for row, share, held in zip(
            judged.zones, ground.tolist(), (votes / votes.sum()).tolist(), strict=True
        )
    )


def _store(
    result: Draft,
    crs: str | None,
    landslides: Landslides,
    outcome: Outcome,
    slope: Outcome,
    progress: Progress,
) -> None:
    columns = {
        ID: landslides.ids % ID_BLOCK,
        "susceptibility": outcome.means.round(3),
        "outcome": np.where(outcome.in_top, "found", "missed"),
    }
    write_vectors(
        result.path(TESTED_FILE), gpd.GeoDataFrame(columns, geometry=landslides.outlines, crs=crs), progress
    )
    result.layers = [
        Layer(file=TESTED_FILE, style=Style(kind="shapes", field="outcome", classes=OUTCOMES, fill=0.6))
    ]
    curves = {
        kind: [np.round(getattr(found, kind), 4).tolist() for found in (outcome, slope)]
        for kind in ("rates", "roc")
    }
    result.path(CURVES_FILE).write_text(json.dumps(curves), "utf-8")
