"""The part of the study area that a sheet is of."""

from dataclasses import dataclass
from difflib import get_close_matches

import shapely

from engine.errors import InputError
from engine.exports.options import ExportOptions
from engine.grid import Bounds, Grid
from engine.io.printable import one_line
from engine.io.vector import read_vectors
from engine.project import Project
from engine.text import tr
from engine.workflow.kinds import DISTRICTS


@dataclass(frozen=True)
class Place:
    outline: shapely.Geometry
    name: str = ""
    """A district's. Without one, the place is what the sheet shows."""


def chosen_place(project: Project, options: ExportOptions) -> Place | None:
    """On the DEM's ground. None is the whole area."""
    if options.district is not None:
        place = _district(project, options.district)
        cause = tr("The district is outside the study area.")
        return Place(_on_ground(project.grid, place.outline, cause, "district"), place.name)
    if not options.extent:
        return None
    if len(options.extent) != 4:
        raise InputError(
            tr("An extent is four numbers."), tr("Give its left, bottom, right and top."), field="extent"
        )
    left, bottom, right, top = options.extent
    wanted = shapely.box(left, bottom, right, top) if left < right and bottom < top else shapely.Polygon()
    return Place(_on_ground(project.grid, wanted, tr("The extent is outside the study area."), "extent"))


def framed(bounds: Bounds) -> Place:
    return Place(shapely.box(*bounds))


def district_shapes(project: Project) -> dict[str, list[shapely.Geometry]]:
    """Shapes of one name count as one district."""
    found: dict[str, list[shapely.Geometry]] = {}
    for item in reversed(DISTRICTS.items(project)):
        field = DISTRICTS.read(item).field
        districts = read_vectors(project.path(item), columns=[field])
        groups = districts.geometry.groupby(districts[field].dropna().map(one_line))
        found |= {name: list(shapes) for name, shapes in groups}
    return found


def districts_on_ground(project: Project, within: Place | None) -> list[Place]:
    """By name, the parts of the districts that lie on the DEM, and `within` the place."""
    ground = within.outline if within else shapely.box(*project.grid.bounds)
    places = [
        Place(shapely.intersection(shapely.union_all(shapely.make_valid(shapes)), ground), name)
        for name, shapes in sorted(district_shapes(project).items(), key=lambda pair: pair[0].casefold())
    ]
    if not (
        places := [place for place in places if place.name and place.outline.area > project.grid.cell**2]
    ):
        raise InputError(
            tr("No village or district of the project lies in this area."),
            tr("Add districts to the project, or make the atlas by tiles."),
            field="pages",
        )
    return places


def _district(project: Project, name: str) -> Place:
    known = district_shapes(project)
    for other, shapes in known.items():
        if other.casefold() == name.strip().casefold():
            return Place(shapely.union_all(shapely.make_valid(shapes)), other)
    likely = get_close_matches(name, known, 5, cutoff=0)
    raise InputError(
        tr("The project has no village or district '{name}'.", name=name),
        tr("The most similar names are: {names}.", names=", ".join(likely))
        if likely
        else tr("Add districts to the project first."),
        field="district",
    )


def _on_ground(grid: Grid, wanted: shapely.Geometry, cause: str, field: str) -> shapely.Geometry:
    if not (found := shapely.intersection(wanted, shapely.box(*grid.bounds))).area:
        edges = " ".join(f"{edge:.0f}" for edge in grid.bounds)
        raise InputError(cause, tr("Its left, bottom, right and top are {edges}.", edges=edges), field=field)
    return found
