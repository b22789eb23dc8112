"""Coordinate reference systems: naming them, judging them, and finding a file's place."""

import math
import re
from dataclasses import dataclass

import numpy as np
from pyproj import CRS, Transformer
from pyproj.exceptions import CRSError, ProjError

from engine.errors import InputError
from engine.grid import Bounds, DatumShift, Grid
from engine.io.crs_search import systems_named
from engine.io.datums import LARGEST_SHIFT, WGS84, datums_agree, settle_datum, shifted_crs
from engine.text import Phrase, Stored, number, sentences, tr
from engine.text.phrases import imports as words

LOCAL = "local"
MAX_SCALE_ERROR = 0.01


@dataclass(frozen=True)
class Placement:
    crs: CRS | None
    """The file's, with any datum shift."""
    grid: Grid
    """The project's, with any datum shift that it has gained."""
    notices: list[Phrase]


def parse_crs(text: str | None) -> CRS | None:
    if not text or text.strip().lower() == LOCAL:
        return None
    code = re.fullmatch(r".* \((EPSG:\d+)\)", text.strip())  # as `crs_name` writes it
    try:
        return CRS.from_user_input(code[1] if code else text.strip())
    except CRSError:
        if found := systems_named(text):
            raise InputError(
                tr("Which coordinate system is '{text}'?", text=text),
                tr("Choose the one with the right datum, such as {example}.", example=found[0]),
                field="crs",
                choices=found,
            ) from None
        raise InputError(
            tr("'{text}' is not a known coordinate system.", text=text),
            tr("Give its UTM zone, such as UTM 43N, or its name, country or EPSG code."),
            field="crs",
        ) from None


def earthly(crs: object) -> CRS | None:
    """A file's horizontal CRS, or None where it has none that ties it to the Earth."""
    parsed = CRS.from_user_input(crs) if crs else None
    return parsed.to_2d() if parsed and (parsed.is_projected or parsed.is_geographic) else None


def require_local_metres(name: str, own: object, stated: CRS | None) -> None:
    """A system that is not tied to the Earth cannot be converted, and would be taken for metres."""
    if own and not stated and not earthly(own):
        for axis in CRS.from_user_input(own).axis_info[:1]:
            if axis.unit_conversion_factor not in (0, 1):
                raise InputError(
                    tr(
                        "{name} has local coordinates whose unit is the {unit}, not the metre.",
                        name=name,
                        unit=axis.unit_name,
                    ),
                    tr(
                        "State the system that they belong to, such as a State Plane zone's EPSG code, "
                        "or save the file with its coordinates in metres."
                    ),
                    field="crs",
                )


def crs_name(crs: CRS | str | None) -> str:
    return str(stored_crs_name(crs))


def stored_crs_name(crs: CRS | str | None) -> Stored:
    if crs is None:
        return words.LOCAL_COORDINATES
    crs = CRS.from_user_input(crs)
    code = crs.to_epsg()
    return f"{crs.name} (EPSG:{code})" if code else crs.name


def same_crs(a: CRS | None, b: CRS | None) -> bool:
    """Local coordinates pass for any system, since nothing can be converted to or from them."""
    return a is None or b is None or a.equals(b, ignore_axis_order=True)


def could_be_degrees(bounds: Bounds) -> bool:
    left, bottom, right, top = bounds
    return left >= -181 and right <= 361 and bottom >= -91 and top <= 91


def move_bounds(bounds: Bounds, source: CRS | None, target: CRS | None) -> Bounds:
    if same_crs(source, target):
        return bounds
    try:
        return Transformer.from_crs(source, target, always_xy=True).transform_bounds(*bounds, densify_pts=21)
    except ProjError:
        return (math.inf,) * 4


def ground_lengths(crs: CRS, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """The true length in metres of a step `dx` and of a step `dy` at a place."""
    lon, lat = Transformer.from_crs(crs, WGS84, always_xy=True).transform([x, x + dx, x], [y, y, y + dy])
    geod = WGS84.get_geod()
    assert geod
    return geod.inv(lon[0], lat[0], lon[1], lat[1])[2], geod.inv(lon[0], lat[0], lon[2], lat[2])[2]


def metric_crs(crs: CRS, x: float, y: float) -> CRS:
    """`crs` itself where its units are true metres at this place, or else the UTM zone there."""
    in_metres = crs.is_projected and crs.axis_info[0].unit_conversion_factor == 1
    if in_metres and np.allclose(ground_lengths(crs, x, y, 1, 1), 1, rtol=0, atol=MAX_SCALE_ERROR):
        return crs
    lon, lat = Transformer.from_crs(crs, WGS84, always_xy=True).transform(x, y)
    if not abs(lat) <= 90:
        raise InputError(
            tr(
                "The coordinates {x:,.0f}, {y:,.0f} are not a place on the Earth in {crs}.",
                x=x,
                y=y,
                crs=crs_name(crs),
            ),
            tr("State the right coordinate system."),
            field="crs",
        )
    return CRS.from_epsg((32600 if lat >= 0 else 32700) + int((lon + 180) % 360 // 6) + 1)


def locate(
    name: str,
    bounds: Bounds,
    own: CRS | None,
    stated: CRS | None,
    grid: Grid,
    shift: DatumShift | None,
    margin: float = 0.0,
) -> Placement:
    """The CRS in which a file lies on the project's grid, or within `margin` metres of it."""
    project = earthly(grid.crs)
    declared = [crs for crs in (own, stated) if crs]
    guesses = [project, WGS84] if project and could_be_degrees(bounds) else [project]
    for crs in declared or guesses:
        placed, settled, notices = crs, grid, list[Phrase]()
        if crs and project:
            # Until it is shifted, a file may miss a small DEM altogether.
            slack = 0 if datums_agree(crs, project) else LARGEST_SHIFT
            if not _overlaps(bounds, crs, grid, margin + slack):
                continue
            placed, settled, notices = settle_datum(name, crs, grid, shift)
        if not _overlaps(bounds, placed, settled, margin):
            continue
        said = []
        if not declared:
            said.append(words.FITS_AS(name=name, crs=stored_crs_name(crs)))
        elif own and stated and not same_crs(own, stated):
            said.append(words.READ_AS(name=name, own=crs_name(own), crs=crs_name(crs)))
        if not same_crs(crs, project):
            said.append(words.REPROJECTED(name=name, crs=crs_name(crs), target=crs_name(project)))
        return Placement(placed, settled, said + notices)
    swapped = bounds[1], bounds[0], bounds[3], bounds[2]
    if any(_overlaps(swapped, crs, grid, margin) for crs in declared or guesses):
        remedy = tr("Its x and y seem to be swapped: exchange the two columns' headings.")
    elif declared:
        remedy = tr("It shows another area, or its coordinate system is wrong. State the correct system.")
    else:
        remedy = tr(
            "It states no coordinate system, and its system probably differs from the DEM's. State its system."
        )
    raise InputError(
        tr(
            "{name} does not overlap the DEM. It spans {extent} ({crs}); the DEM spans {dem_extent} ({dem_crs}).",
            name=name,
            extent=_extent(bounds),
            crs=crs_name(declared[0]) if declared else tr("no stated system"),
            dem_extent=_extent(grid.bounds),
            dem_crs=crs_name(project),
        ),
        sentences(remedy, tr("Check the datum shift too.") if shift else None),
        field="crs",
    )


def _overlaps(extent: Bounds, crs: CRS | None, grid: Grid, margin: float) -> bool:
    left, bottom, right, top = grid.bounds
    reach = left - margin, bottom - margin, right + margin, top + margin
    # The project is small, so its outline converts safely; a worldwide layer's would not.
    west, south, east, north = move_bounds(reach, shifted_crs(grid), crs)
    turns = (0, 360, -360) if crs and crs.is_geographic else (0,)
    east += 360 * (east < west)
    across = any(extent[0] + turn <= east and extent[2] + turn >= west for turn in turns)
    return across and extent[1] <= north and extent[3] >= south


def _extent(bounds: Bounds) -> str:
    left, bottom, right, top = (number(edge, ".4f" if could_be_degrees(bounds) else ".0f") for edge in bounds)
    return tr("x {left} to {right}, y {bottom} to {top}", left=left, right=right, bottom=bottom, top=top)
