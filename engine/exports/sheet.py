"""The map sheet of an item: what it says, and where it looks."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pyproj import CRS, Proj

from engine import __version__
from engine.errors import InputError
from engine.exports.contents import format_of
from engine.exports.details import letterhead
from engine.exports.options import ExportOptions
from engine.exports.results import ancestors, main_map, require_current
from engine.exports.views import best_layer, view_of
from engine.exports.wording import CAUTIONS, SUBJECTS, first_sentences, score_in_words
from engine.figures.map_layers import layer_label
from engine.figures.page import MM_AN_INCH
from engine.figures.sheet import PAPERS, DrawnSheet, Sheet, draw_sheet
from engine.figures.theme import save, themed
from engine.grid import Bounds, Grid
from engine.io.crs import crs_name
from engine.io.printable import one_line
from engine.io.vector import read_vectors
from engine.progress import SILENT, Progress
from engine.project import Item, Layer, Project
from engine.workflow.registry import describe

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
        drawn = _draw(project, item, layer, options, dpi, progress.part(0, 0.6))
        progress.update(0.6)
        path.write_bytes(save(drawn.figure, suffix, dpi, progress))
    if drawn.cropped:
        progress.notice(
            f"At 1:{drawn.scale:,} the sheet holds only the middle of the area. Choose larger paper for more."
        )


def preview_sheet(
    project: Project, options: ExportOptions, pixels: int, progress: Progress = SILENT
) -> Preview:
    """The sheet as a picture whose longer side has `pixels`."""
    item = project[options.map] if options.map else main_map(project)
    with themed():
        drawn = _draw(project, item, None, options, _dpi(options, pixels), progress)
        picture = save(drawn.figure, ".png", _dpi(options, pixels), progress)
    caption = f"{options.paper} {'landscape' if drawn.landscape else 'portrait'}, 1:{drawn.scale:,}."
    return Preview(picture, caption + " Only the middle of the area fits." * drawn.cropped)


def coordinates_text(grid: Grid) -> str:
    if not grid.crs:
        return "Local coordinates in metres, not tied to the Earth. The arrow points along the grid."
    left, bottom, right, top = grid.bounds
    projection = Proj(CRS(grid.crs))
    longitude, latitude = projection((left + right) / 2, (bottom + top) / 2, inverse=True)
    turn = projection.get_factors(longitude, latitude).meridian_convergence
    true_north = f"; true north is {abs(turn):.1f}° {'west' if turn > 0 else 'east'} of it" * (
        abs(turn) >= 0.05
    )
    return f"{crs_name(grid.crs)}, in metres. The arrow shows grid north{true_north}."


def _dpi(options: ExportOptions, pixels: int) -> int:
    return max(1, round(pixels * MM_AN_INCH / max(PAPERS[options.paper])))


def _draw(
    project: Project, item: Item, layer: Layer | None, options: ExportOptions, dpi: float, progress: Progress
) -> DrawnSheet:
    require_current(project, [item])
    chosen, head = layer or best_layer(item), letterhead(project, item)
    view, shown = view_of(
        project,
        item,
        layer,
        landslides=options.landslides,
        bounds=_extent(project, options),
        progress=progress,
    )
    subject = SUBJECTS.get(item.kind) if chosen in (best_layer(item), item.layers[0]) else None
    subject = subject or layer_label(item, chosen)
    reading = _about(project, item)
    sheet = Sheet(
        view,
        head.title,
        f"{subject}: {options.district}" if options.district else subject,
        (
            *([("About this map", reading)] if reading else []),
            ("Coordinates", coordinates_text(project.grid)),
            ("Sources", _sources(project, shown)),
        ),
        (("Date", head.date), ("Prepared by", head.author), ("Checked by", "")),
        head.office,
        head.logo,
        head.warning,
    )
    return draw_sheet(sheet, options.paper, options.orientation, options.scale, dpi=dpi, progress=progress)


def _about(project: Project, item: Item) -> str:
    is_map = item.kind == "map"
    found = first_sentences(
        describe(project, item).verdict, 150 if is_map and "auroc" in item.summary else 330
    )
    said = found, score_in_words(item.summary) if is_map else ""
    caution = CAUTIONS.get(item.kind, "")
    return " ".join(filter(None, said if caution in found else (*said, caution)))


def _sources(project: Project, shown: list[Item]) -> str:
    used = {other.name for item in shown for other in (item, *ancestors(project, item))} | {"dem"}
    files = "; ".join(
        f"{'elevation' if item.kind == 'dem' else item.name}: {item.origin}"
        for item in project.items
        if item.name in used and item.origin
    )
    return f"{files[:1].upper()}{files[1:]}. Cells of {project.grid.cell:.3g} m. Made with Scarpline {__version__}."


def _extent(project: Project, options: ExportOptions) -> Bounds | None:
    if options.district is not None:
        return _on_ground(project.grid, _district_bounds(project, options.district), "district")
    if not options.extent:
        return None
    if len(options.extent) != 4:
        raise InputError(
            "An extent is four numbers.", "Give its left, bottom, right and top.", field="extent"
        )
    left, bottom, right, top = options.extent
    return _on_ground(project.grid, (left, bottom, right, top), "extent")


def _on_ground(grid: Grid, wanted: Bounds, field: str) -> Bounds:
    left, bottom = map(max, wanted[:2], grid.bounds[:2])
    right, top = map(min, wanted[2:], grid.bounds[2:])
    if left >= right or bottom >= top:
        raise InputError(
            f"The {field} holds none of the study area.",
            "Its left, bottom, right and top are {:.0f} {:.0f} {:.0f} {:.0f}.".format(*grid.bounds),
            field=field,
        )
    return left, bottom, right, top


def _district_bounds(project: Project, name: str) -> Bounds:
    known = district_bounds(project)
    if found := [bounds for other, bounds in known.items() if other.casefold() == name.strip().casefold()]:
        return found[0]
    likely = get_close_matches(name, known, 5, cutoff=0)
    remedy = (
        f"The nearest names are: {', '.join(likely)}." if likely else "Add districts to the project first."
    )
    raise InputError(f"The project has no village or district '{name}'.", remedy, field="district")


def district_bounds(project: Project) -> dict[str, Bounds]:
    """Shapes of one name count as one district."""
    found: dict[str, Bounds] = {}
    for item in reversed(project.of_kind("districts")):
        districts = read_vectors(project.path(item), columns=[item.summary["field"]])
        edges = districts.bounds.groupby(districts[item.summary["field"]].dropna().map(one_line))
        edges = edges.agg({"minx": "min", "miny": "min", "maxx": "max", "maxy": "max"})
        found |= dict(zip(edges.index, edges.itertuples(index=False, name=None), strict=True))
    return found
