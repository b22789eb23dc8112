"""Scanned maps, what is traced from them, and lines for scarps and cracks."""

from typing import Literal

from engine.project import Facts, Item, Project
from engine.text import msg, number, tr, trn
from engine.workflow.description import Description
from engine.workflow.kinds.kind import Group, Kind

SCAN_FILE, DRAWING_FILE = "scan.tif", "drawing.gpkg"
UNIT_NAME, LINE_TYPE = "unit", "type"
"""Fields of traced units, and of scarps and cracks."""
MOST_STRETCH = 0.05
"""Paper and scanners distort a map by less."""
MOST_ERROR_PIXELS = 30
"""At 300 dpi, 2.5 mm on the paper."""

Theme = Literal["lines", "units", "faults", "houses"]


class DrawingRecord(Facts):
    theme: Theme
    count: int = 0
    length_m: float = 0.0
    last_id: int = 0
    """The highest number that editing has given to a shape."""


class ScanRecord(Facts):
    original: str
    """The picture's file, which is kept so that the points can be corrected."""
    points: tuple[tuple[float, float, float, float], ...]
    """Column, row, x and y."""
    errors_m: tuple[float | None, ...]
    error_m: float | None
    residual_m: float
    stretch: float
    cell: float


def metres_text(metres: float | None) -> str:
    return tr("unknown") if metres is None else f"{number(metres, ',.1f' if metres < 100 else ',.0f')} m"


def describe_placement(scan: ScanRecord) -> Description:
    count, warnings = len(set(scan.points)), []
    if scan.error_m is None:
        verdict = tr("The error is unknown: 3 control points always fit exactly. Add more to measure it.")
    else:
        verdict = tr(
            "The error is about {error}, from {count} control points.",
            error=metres_text(scan.error_m),
            count=count,
        )
        if None in scan.errors_m:
            warnings.append(
                tr("One point cannot be checked, because the others lie in one line. Add another.")
            )
        if scan.error_m > MOST_ERROR_PIXELS * scan.cell:
            warnings.append(
                tr(
                    "The error is large for this scan. With only 4 points, any of them may be wrong. Add more."
                )
                if count == 4
                else tr("The error is large for this scan. Check the point with the largest error first.")
            )
    if scan.stretch > MOST_STRETCH:
        warnings.append(
            tr(
                "The points stretch the map by {share:.0%} in one direction. One may be wrong.",
                share=scan.stretch,
            )
        )
    numbers = [
        (tr("Error of point {number}", number=index), metres_text(error))
        for index, error in enumerate(scan.errors_m, 1)
    ]
    if scan.error_m is not None:
        numbers.append((tr("RMS residual of the fit"), metres_text(scan.residual_m)))
    method = tr("A point's error is how far it is missed when only the other points place the map.")
    return Description(verdict, (method,), warnings=tuple(warnings), numbers=tuple(numbers))


def _describe_drawing(project: Project, item: Item) -> Description:
    drawing = item.read(DrawingRecord)
    count, length = drawing.count, metres_text(drawing.length_m)
    match drawing.theme:
        case "lines":
            verdict = trn(
                "{count:,} scarp or crack, {length} long.",
                "{count:,} scarps or cracks, {length} in all.",
                count,
                length=length,
            )
            return Description(verdict, (tr("Models and landslide statistics do not use these lines."),))
        case "faults":
            return Description(
                trn(
                    "{count:,} fault, {length} long.",
                    "{count:,} faults, {length} in all.",
                    count,
                    length=length,
                )
            )
        case "units":
            return Description(trn("{count:,} outline of a unit.", "{count:,} outlines of units.", count))
    return Description(trn("{count:,} house.", "{count:,} houses.", count))


SCAN = Kind(
    "scan",
    msg("Scanned map"),
    ScanRecord,
    (SCAN_FILE,),
    Group.IMAGES,
    describe=lambda project, item: describe_placement(item.read(ScanRecord)),
    bulky=True,
)
LINES = Kind(
    "lines",
    msg("Scarps and cracks"),
    DrawingRecord,
    (DRAWING_FILE,),
    Group.INVENTORIES,
    describe=_describe_drawing,
    for_any_gis=True,
)
TRACING = Kind(
    "tracing",
    msg("Traced shapes"),
    DrawingRecord,
    (DRAWING_FILE,),
    describe=_describe_drawing,
    how_to_get=msg("Trace units, faults or houses in the window."),
)
