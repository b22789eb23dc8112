"""The map sheet of an item: what it says, and where it looks."""

from dataclasses import dataclass
from pathlib import Path

from engine import __version__
from engine.errors import InputError
from engine.exports.contents import best_layer, format_of
from engine.exports.details import Letterhead, letterhead
from engine.exports.hand_edits import hand_edits
from engine.exports.language import written_in
from engine.exports.options import ExportOptions
from engine.exports.places import Place, chosen_place, framed
from engine.exports.results import chosen_subject, require_current, with_ancestors
from engine.exports.views import view_of
from engine.exports.wording import about_layer, about_zoning, subject_of
from engine.exports.zoning import overrides_in_words, shares_in_words
from engine.figures.artists import MM_AN_INCH
from engine.figures.memory import remembering
from engine.figures.sheet import PAPERS, Sheet, SheetLayout, draw_sheet, largest_scale, plan_sheet
from engine.figures.theme import save, themed
from engine.grid import Bounds, Grid
from engine.io.crs import crs_name
from engine.io.datums import needs_shift
from engine.io.raster import Raster
from engine.north import compass_at
from engine.progress import SILENT, Progress
from engine.project import Item, Layer, Project
from engine.text import Language, sentences, tr
from engine.text.phrases.exports import CROPPED
from engine.workflow.kinds import DEM, ZONING, Group, kind_of

DPI = 200
# The longer side of a sheet saved as a picture.
MOST_PIXELS = 6000


@dataclass(frozen=True)
class Preview:
    png: bytes
    caption: str


def write_sheet(
    project: Project, item: Item, layer: Layer | None, path: Path, options: ExportOptions, progress: Progress
) -> None:
    suffix = format_of(path)
    dpi = min(DPI, _dpi(options, MOST_PIXELS)) if suffix == ".png" else DPI
    with themed():
        sheet, plan = compose_sheet(project, item, layer, options, progress.part(0, 0.1))
        figure = draw_sheet(sheet, plan, dpi=dpi, progress=progress.part(0.1, 0.6))
        progress.update(0.6)
        path.write_bytes(save(figure, suffix, dpi, progress))
    if plan.cropped:
        progress.notice(CROPPED(scale=plan.scale))


def preview_sheet(
    project: Project,
    options: ExportOptions,
    pixels: int,
    progress: Progress = SILENT,
    language: Language | None = None,
) -> Preview:
    """The sheet as a picture whose longer side has `pixels`."""
    item = chosen_subject(project, options.map)
    dpi = _dpi(options, pixels)

    def draw(progress: Progress) -> tuple[bytes, SheetLayout]:
        with themed():
            sheet, plan = compose_sheet(project, item, None, options, progress)
            return save(draw_sheet(sheet, plan, dpi=dpi, progress=progress), ".png", dpi, progress), plan

    picture, plan = written_in(language, draw, progress)
    caption = (
        tr("{paper} landscape, 1:{scale:,}.", paper=options.paper, scale=plan.scale)
        if plan.landscape
        else tr("{paper} portrait, 1:{scale:,}.", paper=options.paper, scale=plan.scale)
    )
    return Preview(
        picture, sentences(caption, tr("Only the middle of the area fits.") if plan.cropped else None)
    )


@remembering()
def compose_sheet(
    project: Project,
    item: Item,
    layer: Layer | None,
    options: ExportOptions,
    progress: Progress = SILENT,
    place: Place | None = None,
) -> tuple[Sheet, SheetLayout]:
    """Of the `place`, or else of the one that the options choose. Call within `themed`."""
    require_current(project, [item])
    chosen, head, place = (
        layer or best_layer(item),
        letterhead(project, item),
        place or chosen_place(project, options),
    )
    bounds: Bounds = place.outline.bounds if place else project.grid.bounds
    cell, limit = _limiting_cell(project, item, chosen), scale_limit(project, item, chosen)
    if options.scale and options.scale < limit:
        raise InputError(
            tr(
                "Cells of {cell:.3g} m are too coarse to print at 1:{scale:,}.",
                cell=cell,
                scale=options.scale,
            ),
            tr("The largest scale that they allow is 1:{limit:,}.", limit=limit),
            field="scale",
        )
    subject = subject_of(project, item, chosen)
    if place and place.name:
        subject = tr("{subject}: {place}", subject=subject, place=place.name)

    def sheet_of(place: Place | None) -> Sheet:
        seen = view_of(
            project, item, layer, landslides=options.landslides, bounds=bounds, place=place, progress=progress
        )
        about, overridden = about_layer(project, item, chosen, place, seen.zones), ""
        if seen.zoning:
            record = ZONING.read(item)
            about = sentences(shares_in_words(record, seen.zoning, place), about_zoning(project, item))
            overridden = overrides_in_words(record, seen.zoning)
        notes = (
            (tr("About this map"), about),
            (tr("Zones set by the geologist"), overridden),
            (tr("Changes by hand"), sentences(*hand_edits(project, seen.shown))),
            (tr("Coordinates"), coordinates_text(project.grid, bounds)),
            (tr("Data sources"), _sources(project, seen.shown, cell)),
        )
        return Sheet(
            seen.view,
            head.title,
            subject,
            tuple(note for note in notes if note[1]),
            signatures(head, is_signed=ZONING.holds(item)),
            head.office,
            head.logo,
            head.warning,
            place is not None,
        )

    def plan_of(sheet: Sheet) -> SheetLayout:
        return plan_sheet(sheet, options.paper, options.orientation, options.scale, limit)

    plan = plan_of(sheet := sheet_of(place))
    if place is None and plan.cropped:
        plan = plan_of(sheet_of(place := framed(plan.shown)))
    # Only the layout tells how much ground the frame holds, and so what the figures are of.
    return sheet_of(framed(plan.shown)) if place and not place.name else sheet, plan


def scale_limit(project: Project, item: Item, layer: Layer) -> int:
    """The largest scale at which it may be printed, or 0 for any."""
    return largest_scale(cell) if (cell := _limiting_cell(project, item, layer)) else 0


def signatures(head: Letterhead, *, is_signed: bool) -> tuple[tuple[str, str], ...]:
    """A map that `is_signed` has room for a number, a revision and an approval, even if none was typed."""
    blank = [(tr("Number"), ""), (tr("Revision"), "")] if is_signed else []
    return (
        *([(tr("Document"), head.reference)] if head.reference else blank),
        (tr("Date"), head.date),
        (tr("Prepared by"), head.author),
        (tr("Checked by"), ""),
        *([(tr("Approved by"), "")] if is_signed else []),
    )


def coordinates_text(grid: Grid, bounds: Bounds | None = None) -> str:
    if not grid.crs:
        return tr(
            "Local coordinates in metres, with no known position on the Earth. The arrow points to grid north."
        )
    left, bottom, right, top = bounds or grid.bounds
    compass = compass_at(grid, (left + right) / 2, (bottom + top) / 2)
    if abs(turn := float(compass.north_angle)) < 0.05:
        arrow = tr("The arrow points to true north.")
    elif turn > 0:
        arrow = tr(
            "The arrow points to true north, {turn:.1f}° clockwise from the top of the map.", turn=turn
        )
    else:
        arrow = tr(
            "The arrow points to true north, {turn:.1f}° anticlockwise from the top of the map.", turn=-turn
        )
    mirrored = tr("This coordinate system shows the area as a mirror image.") if compass.mirrored else None
    degrees = None if needs_shift(grid) else tr("Latitude and longitude are on WGS 84.")
    return sentences(tr("{system}, in metres.", system=crs_name(grid.crs)), degrees, arrow, mirrored)


def _dpi(options: ExportOptions, pixels: int) -> int:
    return max(1, round(pixels * MM_AN_INCH / max(PAPERS[options.paper])))


def _limiting_cell(project: Project, item: Item, layer: Layer) -> float | None:
    """A raster's own cells, or the DEM's for shapes that were worked out from them. Outlines have no limit."""
    if layer.is_raster:
        with Raster(project.path(item, layer.file)) as raster:
            return raster.grid.cell
    from_cells = ZONING.holds(item) or kind_of(item).group in (Group.MODELS, Group.AT_RISK)
    return project.grid.cell if item.recipe and from_cells else None


def _sources(project: Project, shown: list[Item], cell: float | None) -> str:
    files = [
        tr("Elevation: {file}.", file=item.origin)
        if DEM.holds(item)
        else tr("'{name}': {file}.", name=item.name, file=item.origin)
        for item in with_ancestors(project, [project["dem"], *shown])
        if item.origin
    ]
    cells = (
        tr("Cells of {cell:.3g} m, for scales up to 1:{limit:,}.", cell=cell, limit=largest_scale(cell))
        if cell
        else tr("Relief from cells of {cell:.3g} m.", cell=project.grid.cell)
    )
    return sentences(tr("Made with Scarpline {version}.", version=__version__), cells, *files)
