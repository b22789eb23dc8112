"""One search of a project's images. The step and the window's preview both work through it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

import geopandas as gpd
import numpy as np
import shapely

from engine.detection.candidates import find_candidates
from engine.detection.clues import Clue
from engine.detection.detector import ODDS_PER_SCORE, Detector
from engine.detection.evidence import SceneEvidence
from engine.detection.lesson import Lesson
from engine.detection.marks import MarkOrigin, TeachingMarks
from engine.detection.review import with_decided
from engine.detection.scoring import score_cells
from engine.detection.teaching import Teacher
from engine.editing.decisions import read_decisions
from engine.editing.strokes import read_strokes
from engine.errors import InputError
from engine.grid import Block
from engine.imports.detectors import read_detector
from engine.io.vector import read_vectors
from engine.progress import Progress
from engine.project import Project
from engine.steps.detect.record import DetectionBasis
from engine.steps.detect.scenes import CHANGE_SETTINGS, evidence_of, has_colour, masks_of, measure, slopes_of
from engine.steps.detect.settings import DetectSettings, chosen_images, inputs
from engine.steps.detect.weights import load_network, weights_file
from engine.steps.detect.wording import CLUES
from engine.text import listed, tr
from engine.workflow.kinds import AREA
from engine.workflow.kinds.reviews import DETECTOR_FILE
from resources import FOLDER

READY_MADE = FOLDER / "models" / "detector.json"
_ODDS_OF_BARENESS = {False: 4, True: 12}
"""What a whole step from lush to bare adds to the ready-made detector's log odds, in green country.

It counts for more with near-infrared, which the ready-made detector does not see.
"""
_BARE_IN_COLOUR = 0.75


@dataclass(frozen=True)
class Knowledge:
    """What a search has learned. Without a detector, the loss of vegetation is the score."""

    marks: TeachingMarks
    decisions: gpd.GeoDataFrame | None
    detector: Detector | None = None
    lesson: Lesson | None = None


def search_key(project: Project, settings: DetectSettings) -> object:
    """A search serves for as long as this stays the same."""
    names = *chosen_images(project, settings), settings.detector
    items = [item.identity for name in names if name and (item := project.get(name))]
    return items, [getattr(settings, key) for key in (*CHANGE_SETTINGS, "method")], weights_file()


def marks_key(project: Project, settings: DetectSettings) -> object:
    """What was learned holds for as long as this stays the same."""
    needs = inputs(project, settings)
    taught = (needs[key] for key in ("examples", "surveyed", "strokes", "decisions") if key in needs)
    return [item.identity for need in taught for item in need.find(project.items)]


def ready_made(with_network: bool) -> Detector:
    return Detector(**json.loads(READY_MADE.read_text("utf-8"))["network" if with_network else "colour"])


class ImageSearch:
    def __init__(self, project: Project, settings: DetectSettings, progress: Progress) -> None:
        self._project, self._settings = project, settings
        self.change = change = measure(project, settings, progress)
        self.whole: Block = slice(0, change.grid.height), slice(0, change.grid.width)
        self._teacher: Teacher | None = None
        if settings.method == "learning" and settings.detector:
            self.basis = DetectionBasis.SAVED
        elif (
            settings.method == "learning"
            and has_colour(project, settings)
            and not (change.paired and change.greenness)
        ):
            self.basis = DetectionBasis.READY_MADE
        else:
            self.basis = DetectionBasis.VEGETATION
        self.automatic_threshold = (
            change.automatic_threshold if self.basis == DetectionBasis.VEGETATION else 0.5
        )

    @cached_property
    def evidence(self) -> SceneEvidence:
        return evidence_of(self._project, self._settings, self.change, load_network())

    def threshold(self, settings: DetectSettings) -> float:
        return round(settings.threshold or self.automatic_threshold, 2)

    def learn(self, settings: DetectSettings, progress: Progress) -> Knowledge:
        """From the examples that `settings` name, and from the strokes and decisions as they are now."""
        image = chosen_images(self._project, settings)[1]
        assert image
        decisions = read_decisions(self._project, image)
        learns = settings.method == "learning"
        marks = self._marks(settings, image, decisions) if learns else TeachingMarks()
        if not marks and self.basis != DetectionBasis.READY_MADE:
            return Knowledge(marks, decisions, self._first() if self.basis == DetectionBasis.SAVED else None)
        return self.learn_from(marks, progress, decisions)

    def learn_from(
        self, marks: TeachingMarks, progress: Progress, decisions: gpd.GeoDataFrame | None = None
    ) -> Knowledge:
        if not self._teacher:
            reading = progress.part(0, 0.5, tr("Reading the image"))
            self._teacher = Teacher(
                self.evidence, self._first(), self.basis == DetectionBasis.READY_MADE, reading
            )
        lesson = self._teacher.lesson(marks, progress.part(0.5, 1, tr("Learning")))
        return Knowledge(marks, decisions, self._teacher.detector(lesson), lesson)

    def scores(self, known: Knowledge, block: Block, progress: Progress) -> np.ndarray:
        if not known.detector:
            return np.ascontiguousarray(self.change.loss[block])
        return score_cells(
            self.evidence, known.detector, known.marks, self.automatic_threshold, block, progress
        )

    def candidates(
        self, known: Knowledge, settings: DetectSettings, block: Block, scores: np.ndarray, progress: Progress
    ) -> gpd.GeoDataFrame:
        slopes, masks = slopes_of(self._project), masks_of(settings)
        found = find_candidates(
            self.change.part(block), self.threshold(settings), masks, slopes, progress, scores
        )
        if known.detector and known.decisions is not None:
            return with_decided(found, known.decisions, settings.min_area)
        return found

    def _first(self) -> Detector:
        """The detector that teaching starts from."""
        evidence = self.evidence
        vegetation = f"{evidence.vegetation}.mean.1"
        if self.basis == DetectionBasis.VEGETATION:
            return Detector(bias=0, weights={vegetation: ODDS_PER_SCORE})
        if self.basis == DetectionBasis.READY_MADE:
            weight = _ODDS_OF_BARENESS[self.change.infrared] * self.change.greenness
            # The feature is 0 at the automatic threshold. In plain colour, much dry ground passes that.
            offset = 0 if self.change.infrared else self.change.automatic_threshold - _BARE_IN_COLOUR
            return ready_made(Clue.NETWORK in evidence.clues).plus(vegetation, weight, weight * offset)
        name = str(self._settings.detector)
        saved = read_detector(self._project.path(self._project[name], DETECTOR_FILE))
        if lacking := saved.clues - evidence.clues:
            raise InputError(
                tr(
                    "The detector '{name}' needs evidence that this search does not have: {evidence}.",
                    name=name,
                    evidence=listed(list(dict.fromkeys(str(CLUES[clue]) for clue in sorted(lacking)))),
                ),
                tr("Use the same kinds of image as when it was taught, or choose the ready-made detector."),
                field="detector",
            )
        return saved

    def _marks(
        self, settings: DetectSettings, image: str, decisions: gpd.GeoDataFrame | None
    ) -> TeachingMarks:
        project, marks = self._project, TeachingMarks()
        if settings.examples:
            examples = read_vectors(project.path(project[settings.examples]), columns=[]).geometry.to_numpy()
            examples = examples[self.change.shows(examples)]
            if not len(examples):
                raise InputError(
                    tr("No landslide of '{name}' lies within the images.", name=settings.examples),
                    tr("Choose another inventory, or none."),
                    field="examples",
                )
            areas = [read_vectors(project.path(area), columns=[]).union_all() for area in AREA.items(project)]
            marks = replace(marks, surveyed=shapely.union_all(areas)).plus(examples, True, MarkOrigin.EXAMPLE)
        if decisions is not None:
            marks = marks.plus(
                decisions.geometry.to_numpy(), decisions["accepted"].to_numpy(bool), MarkOrigin.DECISION
            )
        if strokes := read_strokes(project, image):
            shapes, is_landslide = zip(*strokes, strict=True)
            marks = marks.plus(np.array(shapes), np.array(is_landslide), MarkOrigin.STROKE)
        return marks
