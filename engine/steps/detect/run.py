"""Run detection and store its result."""

from dataclasses import asdict
from typing import Any

import geopandas as gpd
import shapely

from engine.detection.agreement import compare_outlines
from engine.detection.candidates import find_candidates
from engine.detection.change import VegetationChange
from engine.detection.pixels import EMPTY
from engine.detection.review import ACCEPTED, REJECTED, apply_decisions
from engine.editing.decisions import SET_ASIDE_FILE, read_decisions
from engine.errors import InputError
from engine.imports.landslides import store_inventory
from engine.inventory import ID
from engine.io.vector import read_vectors, write_vectors
from engine.progress import Progress
from engine.project import Style
from engine.steps.detect import CANDIDATE_COLOUR, wording
from engine.steps.detect.scenes import masks_of, measure, slopes_of
from engine.steps.detect.settings import DetectSettings
from engine.workflow.step import Run

CANDIDATE_STYLE = Style(kind="shapes", colour=CANDIDATE_COLOUR, fill=0.15)


def detect(run: Run[DetectSettings]) -> None:
    project, settings, progress = run.project, run.settings, run.progress
    change = measure(project, settings, progress.part(0, 0.65))
    threshold = round(settings.threshold or change.automatic_threshold, 2)
    found = find_candidates(
        change, threshold, masks_of(settings), slopes_of(project), progress.part(0.65, 0.85)
    )
    candidates = apply_decisions(found, read_decisions(project, run.item("after").name))
    candidates.insert(0, ID, candidates.index + 1)
    review = candidates["review"]
    kept = review == ACCEPTED if settings.keep == "accepted" else review != REJECTED
    landslides = candidates[kept].sort_values("confidence", ascending=False, kind="stable", ignore_index=True)

    result = run.result("inventory")
    store_inventory(result, landslides, progress.part(0.85, 0.95, "Saving the outlines"))
    result.layers = [result.layers[0].model_copy(update={"style": CANDIDATE_STYLE})]
    if not kept.all():
        write_vectors(result.path(SET_ASIDE_FILE), candidates[~kept].reset_index(drop=True), progress.quiet())
    masked = found[found["masked"] != ""].groupby("masked")["area_m2"]
    result.summary |= {
        "threshold": threshold,
        "automatic_threshold": change.automatic_threshold,
        "infrared": change.infrared,
        "cell": change.grid.cell,
        "loss_counts": change.counts.tolist(),
        "masked": {reason: {"count": len(areas), "area_km2": areas.sum() / 1e6} for reason, areas in masked},
        "accepted": int((review == ACCEPTED).sum()),
        "rejected": int((review == REJECTED).sum()),
        "set_aside": int((~kept).sum()),
    }
    if run.optional("reference"):
        comparing = progress.part(0.95, 1, "Comparing with the reference").quiet()
        reference = read_vectors(run.path("reference"), columns=[], progress=comparing)
        result.summary |= _agreement(landslides, reference, change, comparing)
    result.verdict = wording.verdict(result.summary, settings)
    result.numbers = wording.numbers(result.summary)
    for notice in wording.notices(result.summary, change.cloud_share, change.looks_reversed):
        progress.notice(notice)


def _agreement(
    landslides: gpd.GeoDataFrame, reference: gpd.GeoDataFrame, change: VegetationChange, progress: Progress
) -> dict[str, Any]:
    """Landslides beyond the images are not held against the result; those under cloud are."""
    shapes = reference.geometry.to_numpy()
    shapes = shapes[~shapely.is_empty(shapes)]
    rows, columns = change.grid.cells(*shapely.get_coordinates(shapely.point_on_surface(shapes)).T)
    shown = change.grid.holds(rows, columns)
    shown[shown] = change.flags[rows[shown], columns[shown]] != EMPTY
    if not shown.any():
        raise InputError(
            "No landslide of the inventory to compare with lies within the images.",
            "Choose another inventory, or none.",
            field="reference",
        )
    agreement = compare_outlines(
        landslides.geometry.to_numpy(), shapes[shown], 2 * change.grid.cell, progress
    )
    return {
        "reference_count": int(shown.sum()),
        "by_area": asdict(agreement.by_area) if agreement.by_area else None,
        "by_landslide": asdict(agreement.by_landslide),
        "found_by_size": agreement.found_by_size,
    }
