"""Import a detector that was taught in another project."""

from pathlib import Path

from engine.detection.detector import Detector
from engine.errors import InputError
from engine.imports.request import Request
from engine.io.files import require_file
from engine.text import tr
from engine.workflow.kinds.reviews import DETECTOR_FILE, DetectorRecord

_LARGEST = 1_000_000


def import_detector(request: Request) -> None:
    if len(request.paths) > 1:
        raise InputError(tr("A detector is one file."), tr("Add one file at a time."), field="file")
    detector = read_detector(request.paths[0])
    write_detector(request.draft.path(DETECTOR_FILE), detector)
    request.draft.record = DetectorRecord(cell=detector.cell)


def write_detector(path: Path, detector: Detector) -> None:
    path.write_text(detector.model_dump_json(indent=1) + "\n", "utf-8")


def read_detector(path: Path) -> Detector:
    try:
        with require_file(path).open(encoding="utf-8-sig") as file:
            return Detector.model_validate_json(file.read(_LARGEST))
    except (OSError, ValueError) as error:
        raise InputError(
            tr("{path} is not a detector that this version of Scarpline can read.", path=path),
            tr("Choose a file that was saved as a detector. If a newer version saved it, update Scarpline."),
            field="file",
        ) from error
