"""Run detection and store its result."""

from dataclasses import asdict

import geopandas as gpd
import numpy as np
import shapely

from engine.detection.agreement import compare_outlines
from engine.detection.candidates import find_candidates
from engine.detection.change import VegetationChange
from engine.detection.pixels import EMPTY
from engine.detection.review import ACCEPTED, REJECTED, apply_decisions
from engine.editing.decisions import SET_ASIDE_FILE, read_decisions
from engine.errors import InputError
from engine.figures.palette import CANDIDATE_COLOUR
from engine.imports.landslides import store_inventory
from engine.inventory import ID
from engine.io.vector import read_vectors, write_vectors
from engine.project import Style
from engine.steps.detect.record import DetectionRecord, MaskedOutlines
from engine.steps.detect.scenes import masks_of, measure, slopes_of
from engine.steps.detect.settings import DetectSettings
from engine.text import tr
from engine.text.phrases import detection as phrases
from engine.workflow.kinds import INVENTORY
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

    result = run.result(INVENTORY.name)
    sizes = store_inventory(result, landslides, progress.part(0.85, 0.95, tr("Saving the outlines")))
    result.layers = [result.layers[0].model_copy(update={"style": CANDIDATE_STYLE})]
    if not kept.all():
        write_vectors(result.path(SET_ASIDE_FILE), candidates[~kept].reset_index(drop=True), progress.quiet())
    masked = found[found["masked"] != ""].groupby("masked")["area_m2"]
    record = DetectionRecord(
        **sizes.model_dump(),
        threshold=threshold,
        automatic_threshold=change.automatic_threshold,
        infrared=change.infrared,
        cell=change.grid.cell,
        loss_counts=change.counts.tolist(),
        masked={mask: MaskedOutlines(count=len(areas), area_km2=areas.sum() / 1e6) for mask, areas in masked},
        accepted=int((review == ACCEPTED).sum()),
        rejected=int((review == REJECTED).sum()),
        set_aside=int((~kept).sum()),
    )
    if run.optional("reference"):
        comparing = progress.part(0.95, 1, tr("Comparing with the reference")).quiet()
        reference = read_vectors(run.path("reference"), columns=[], progress=comparing)
        shapes = _within_images(reference, change)
        agreement = compare_outlines(landslides.geometry.to_numpy(), shapes, 2 * change.grid.cell, comparing)
        record = DetectionRecord.model_validate(
            record.model_dump() | asdict(agreement) | {"reference_count": len(shapes)}
        )
    result.record = record
    if change.is_cloudy:
        progress.notice(phrases.CLOUDS(share=change.cloud_share))
    if change.looks_reversed:
        progress.notice(phrases.SWAPPED)


def _within_images(reference: gpd.GeoDataFrame, change: VegetationChange) -> np.ndarray:
    """Landslides beyond the images are not held against the result; those under cloud are."""
    shapes = reference.geometry.to_numpy()
    shapes = shapes[~shapely.is_empty(shapes)]
    rows, columns = change.grid.cells(*shapely.get_coordinates(shapely.point_on_surface(shapes)).T)
    shown = change.grid.holds(rows, columns)
    shown[shown] = change.flags[rows[shown], columns[shown]] != EMPTY
    if not shown.any():
        raise InputError(
            tr("No landslide of the inventory to compare with lies within the images."),
            tr("Choose another inventory, or none."),
            field="reference",
        )
    return shapes[shown]
