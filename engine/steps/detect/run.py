"""Run detection and store its result."""

from dataclasses import asdict

import geopandas as gpd
import numpy as np

from engine.detection.agreement import compare_outlines
from engine.detection.change import VegetationChange
from engine.detection.clues import Clue
from engine.detection.detector import ODDS_PER_SCORE
from engine.detection.left_out import score_left_out
from engine.detection.marks import CellRole, MarkOrigin
from engine.detection.review import ACCEPTED, REJECTED, apply_decisions
from engine.editing.decisions import SET_ASIDE_FILE
from engine.errors import InputError
from engine.figures.palette import CANDIDATE_COLOUR
from engine.imports.detectors import write_detector
from engine.imports.landslides import store_inventory
from engine.inventory import ID
from engine.io.vector import read_vectors, write_vectors
from engine.progress import Progress
from engine.project import Style
from engine.steps.detect.record import (
    DetectionBasis,
    DetectionRecord,
    LeftOutRecord,
    MaskedOutlines,
    TeachingRecord,
)
from engine.steps.detect.search import ImageSearch, Knowledge
from engine.steps.detect.settings import DetectSettings
from engine.text import tr
from engine.text.phrases import detection as phrases
from engine.workflow.kinds import INVENTORY
from engine.workflow.kinds.reviews import DETECTOR, DETECTOR_FILE
from engine.workflow.step import Run

CANDIDATE_STYLE = Style(kind="shapes", colour=CANDIDATE_COLOUR, fill=0.15)


def detect(run: Run[DetectSettings]) -> None:
    project, settings, progress = run.project, run.settings, run.progress
    search = ImageSearch(project, settings, progress.part(0, 0.15))
    change, threshold = search.change, search.threshold(settings)
    known = search.learn(settings, progress.part(0.15, 0.25))
    teaching = _teaching(
        search, known, threshold, progress.part(0.25, 0.3, tr("Testing on examples left out"))
    )
    scores = search.scores(known, search.whole, progress.part(0.3, 0.8, tr("Searching the image")))
    found = search.candidates(known, settings, search.whole, scores, progress.part(0.8, 0.85))
    candidates = apply_decisions(found, known.decisions)
    candidates.insert(0, ID, candidates.index + 1)
    review = candidates["review"]
    kept = review == ACCEPTED if settings.keep == "accepted" else review != REJECTED
    landslides = candidates[kept].sort_values("confidence", ascending=False, kind="stable", ignore_index=True)

    result = run.result(INVENTORY.name)
    sizes = store_inventory(result, landslides, progress.part(0.85, 0.95, tr("Saving the outlines")))
    result.layers = [result.layers[0].model_copy(update={"style": CANDIDATE_STYLE})]
    if not kept.all():
        write_vectors(result.path(SET_ASIDE_FILE), candidates[~kept].reset_index(drop=True), progress.quiet())
    if teaching and known.detector:
        write_detector(result.path(DETECTOR_FILE), known.detector)
    masked = found[found["masked"] != ""].groupby("masked")["area_m2"]
    record = DetectionRecord(
        **sizes.model_dump(),
        threshold=threshold,
        automatic_threshold=search.automatic_threshold,
        basis=search.basis,
        clues=tuple(clue for clue in Clue if known.detector and clue in known.detector.clues),
        taught=teaching is not None,
        teaching=teaching,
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
    if search.basis == DetectionBasis.VEGETATION and not change.greenness:
        progress.notice(phrases.LITTLE_VEGETATION)
    if known.lesson and Clue.NETWORK not in record.clues:
        progress.notice(phrases.NO_WEIGHTS)
    taught_on = DETECTOR.read(saved).cell if (saved := run.optional("detector")) else None
    if taught_on and not 0.5 <= taught_on / change.grid.cell <= 2:
        progress.notice(phrases.OTHER_CELLS(taught=taught_on, cell=change.grid.cell))
    if change.is_cloudy:
        progress.notice(phrases.CLOUDS(share=change.cloud_share))
    if change.looks_reversed:
        progress.notice(phrases.SWAPPED)


def _teaching(
    search: ImageSearch, known: Knowledge, threshold: float, progress: Progress
) -> TeachingRecord | None:
    if not known.lesson or not len(known.lesson.marked):
        return None
    marked = known.lesson.marked
    level = ODDS_PER_SCORE * (threshold - search.automatic_threshold)
    left_out = score_left_out(known.lesson, search.change.grid, level, progress)
    used = known.marks.origin[np.unique(marked.mark[marked.mark >= 0])]
    return TeachingRecord(
        examples=int(np.sum(used == MarkOrigin.EXAMPLE)),
        decisions=int(np.sum(used == MarkOrigin.DECISION)),
        strokes=int(np.sum(used == MarkOrigin.STROKE)),
        surveyed=bool(np.any(marked.role == CellRole.SURVEYED)),
        left_out=LeftOutRecord.model_validate(asdict(left_out)) if left_out else None,
    )


def _within_images(reference: gpd.GeoDataFrame, change: VegetationChange) -> np.ndarray:
    """Landslides beyond the images are not held against the result; those under cloud are."""
    shapes = reference.geometry.to_numpy()
    shown = change.shows(shapes)
    if not shown.any():
        raise InputError(
            tr("No landslide of the inventory to compare with lies within the images."),
            tr("Choose another inventory, or none."),
            field="reference",
        )
    return shapes[shown]
