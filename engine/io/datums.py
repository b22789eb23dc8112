"""Shifts between datums. Where PROJ knows none it silently applies none, which can be a kilometre wrong."""

import math
import re
from dataclasses import replace
from functools import lru_cache

from pyproj import CRS, Transformer
from pyproj.crs import BoundCRS, Ellipsoid
from pyproj.crs.coordinate_operation import ToWGS84Transformation
from pyproj.exceptions import ProjError

from engine.errors import InputError
from engine.grid import Bounds, DatumShift, Grid
from engine.text import Phrase, tr
from engine.text.phrases import datums as words

WGS84 = CRS.from_epsg(4326)
WGS84_ACCURACY = 2.0
"""In metres. WGS 84 is itself defined no more closely, so a smaller error is never asked about."""
LARGEST_SHIFT = 2000.0
"""In metres. No datum lies further from WGS 84."""
FIELD = "datum_shift"
NAMELESS = re.compile("unknown|not.specified", re.IGNORECASE)

Places = tuple[tuple[float, float], ...]
"""Longitudes and latitudes."""


def parse_shift(text: str | None) -> DatumShift | None:
    text = (text or "").strip().lower().replace("−", "-").removeprefix("+towgs84=")
    if not text:
        return None
    if text == "none":
        return "none"
    if text == "built-in":
        return "built-in"
    # Commas are decimal marks where something else separates the numbers.
    for separator in (r"[,;]?\s+|;", r"\s*,\s*"):
        parts = [part.replace(",", ".") for part in re.split(separator, text)]
        if len(parts) in (3, 7) and all(re.fullmatch(r"[-+]?\d{1,4}(\.\d+)?", part) for part in parts):
            return tuple(map(float, parts))
    raise InputError(
        tr("'{text}' is not a datum shift.", text=text),
        tr("Give three or seven numbers, such as -752,-358,-179, or the word none or built-in."),
        field=FIELD,
    )


def shifted(crs: CRS, shift: DatumShift | None) -> CRS:
    """`crs` as PROJ and GDAL must see it in order to apply `shift`, and no shift of their own."""
    if shift is None or shift == "built-in":
        return crs
    definition = _unbound(crs).to_json_dict()
    base = definition.get("base_crs", definition)
    for part in (definition, base):
        part.pop("id", None)
    datum = base.pop("datum_ensemble", None) or base["datum"]
    figure = {key: datum[key] for key in ("ellipsoid", "prime_meridian") if key in datum}
    base["datum"] = {"type": "GeodeticReferenceFrame", "name": f"Shifted by {shift}", **figure}
    base["name"] = base["datum"]["name"]
    unnamed = CRS.from_json_dict(definition)
    if shift == "none":
        return unnamed
    return CRS(BoundCRS(unnamed, WGS84, ToWGS84Transformation(unnamed.geodetic_crs, *shift)).to_wkt())


@lru_cache(maxsize=16)
def _shifted_wkt(wkt: str, shift: DatumShift | None) -> CRS:
    return shifted(CRS(wkt), shift)


def shifted_crs(grid: Grid) -> CRS | None:
    """The grid's CRS with its stated shift: the one to use for moving between it and any other."""
    return _shifted_wkt(grid.crs, grid.datum_shift) if grid.crs else None


def crs_on_globe(grid: Grid) -> str:
    """The CRS from which the grid's coordinates become those of WGS 84. Asks where they cannot."""
    crs = shifted_crs(grid)
    assert crs
    if grid.datum_shift is None:
        _ask_if_unsure("", crs, _places(grid), grid.cell)
    return crs.to_wkt()


def needs_shift(grid: Grid) -> bool:
    """Whether WGS 84 cannot be placed on the grid to within a cell."""
    return bool(grid.crs and grid.datum_shift is None and _is_unsure(CRS(grid.crs), _places(grid), grid.cell))


def datums_agree(a: CRS, b: CRS) -> bool:
    return (_is_global(a) and _is_global(b)) or _same_datum(a, b)


def settle_datum(
    name: str, crs: CRS, grid: Grid, answer: DatumShift | None
) -> tuple[CRS, Grid, list[Phrase]]:
    """The CRS by which a file lands on the grid, the grid with any shift that it has gained, and the notices.

    `answer` is the shift to WGS 84 of the file's datum or, where only the project's is in doubt, of that.
    """
    assert grid.crs
    project, places, cell = CRS(grid.crs), _places(grid), grid.cell
    if _same_datum(crs, project):
        if answer and not _is_global(project):
            grid = replace(grid, datum_shift=answer)
            return shifted(crs, answer), grid, [shift_notice(project, answer)]
        return shifted(_like(crs, project), grid.datum_shift), grid, []
    if (
        not answer
        and not grid.datum_shift
        and _shift_error(crs, project, places) <= max(cell, WGS84_ACCURACY)
    ):
        return crs, grid, _built_in_notices(crs, project, places)

    notices = []
    if answer and _is_about_file(crs, project, grid):
        notices.append(shift_notice(crs, answer))
        crs = shifted(crs, answer)
    else:
        _ask_if_unsure(name, crs, places, cell)
        grid = replace(grid, datum_shift=answer) if answer and not _is_wgs84(project) else grid
        notices += _built_in_notices(crs, WGS84, places)
        crs = _tied(crs, places)
    if grid.datum_shift:
        stated = any(grid.datum_shift) or not _is_global(
            project
        )  # Zeros may be those that `_tied` calls for.
        return crs, grid, [*notices, shift_notice(project, grid.datum_shift)] if stated else notices
    if answer and needs_shift(grid):
        raise InputError(
            tr("The datum of the project, {datum}, needs a shift too.", datum=datum_name(project)),
            tr(
                "First add a file in WGS 84, or start the project again, and give the DEM's datum shift there."
            ),
            field=FIELD,
        )
    _ask_if_unsure("", project, places, cell)
    if _tied(project, places) is not project:
        grid = replace(grid, datum_shift=(0.0, 0.0, 0.0))
    return crs, grid, notices


def shift_notice(crs: CRS, shift: DatumShift) -> Phrase:
    if isinstance(shift, tuple):
        return words.STATED(datum=datum_name(crs), shift=", ".join(f"{part:.10g}" for part in shift))
    return (words.NONE if shift == "none" else words.ACCEPTED)(datum=datum_name(crs))


def datum_name(crs: CRS) -> str:
    return _geodetic(crs).name


def _is_about_file(crs: CRS, project: CRS, grid: Grid) -> bool:
    """Which of two datums a stated shift belongs to: the one in doubt, else the local one, else the file's."""
    if _is_unsure(crs, _places(grid), grid.cell):
        return True
    return not needs_shift(grid) and not _is_wgs84(crs) and (_is_global(project) or not _is_global(crs))


def _ask_if_unsure(name: str, crs: CRS, places: Places, cell: float) -> None:
    """`name` is the file's, or empty for the project itself."""
    if not _is_unsure(crs, places, cell):
        return
    error = _shift_error(crs, WGS84, places)
    facts = {"name": name, "datum": datum_name(crs), "error": error, "cell": cell}
    if math.isinf(error):
        cause = (
            tr(
                "{name} is on the datum {datum}, whose shift to WGS 84 is not known here. Its positions "
                "could be hundreds of metres wrong.",
                **facts,
            )
            if name
            else tr(
                "The project is on the datum {datum}, whose shift to WGS 84 is not known here. Positions in other "
                "systems could be hundreds of metres wrong.",
                **facts,
            )
        )
        remedy = tr(
            "Give the datum shift to WGS 84, as three or seven numbers from your national mapping agency, or "
            "'none' if the coordinates need no shift."
        )
        raise InputError(cause, remedy, field=FIELD)
    cause = (
        tr(
            "{name} is on the datum {datum}, whose built-in shift may be {error:g} m wrong. That is more than a "
            "cell of {cell:.3g} m.",
            **facts,
        )
        if name
        else tr(
            "The project is on the datum {datum}, whose built-in shift may be {error:g} m wrong. That is more than "
            "a cell of {cell:.3g} m.",
            **facts,
        )
    )
    remedy = tr(
        "Give a better datum shift to WGS 84, as three or seven numbers, or accept this one with 'built-in'."
    )
    raise InputError(cause, remedy, field=FIELD, choices=("built-in",))


def _built_in_notices(crs: CRS, target: CRS, places: Places) -> list[Phrase]:
    error = _shift_error(crs, target, places)
    return [words.BUILT_IN(datum=datum_name(crs), target=datum_name(target), error=error)] if error else []


def _is_unsure(crs: CRS, places: Places, cell: float) -> bool:
    return _shift_error(crs, WGS84, places) > max(cell, WGS84_ACCURACY)


def _shift_error(a: CRS, b: CRS, places: Places) -> float:
    """The worst stated accuracy, in metres, of what PROJ does at these places with the grids that it has."""
    # A CRS that carries its own shift is taken at its word, and goes by way of WGS 84.
    a, b = (WGS84 if crs.is_bound else crs for crs in (a, b))
    if _is_global(a) and _is_global(b):
        # Some have a global ellipsoid and yet a shift, which PROJ drops if it knows none for the other.
        lost = math.isinf(_stated_error(a, b, places)) and any(_is_offset(crs, places) for crs in (a, b))
        return math.inf if lost else 0.0
    return 0.0 if _same_datum(a, b) else _stated_error(a, b, places)


@lru_cache(maxsize=64)
def _stated_error(a: CRS, b: CRS, places: Places) -> float:
    a, b, worst = _geodetic(a), _geodetic(b), 0.0
    try:
        from_wgs84, transformer = (
            Transformer.from_crs(*pair, always_xy=True) for pair in ((WGS84, a), (a, b))
        )
        for place in places:
            transformer.transform(*from_wgs84.transform(*place), errcheck=True)
            # With several to choose from, PROJ picks one for each point.
            used = transformer if transformer.to_json() else transformer.get_last_used_operation()
            if "ballpark" in used.description.lower():
                return math.inf
            worst = max(worst, used.accuracy)
    except ProjError:
        return math.inf
    return worst


def _is_offset(crs: CRS, places: Places) -> bool:
    there = Transformer.from_crs(WGS84, _geodetic(crs), always_xy=True).transform(*places[0])
    return math.dist(there, places[0]) > 1e-4  # about 10 m


def _tied(crs: CRS, places: Places) -> CRS:
    """A global datum that PROJ cannot relate to WGS 84 would keep it from shifting the other datum too."""
    loose = not crs.is_bound and _is_global(crs) and math.isinf(_stated_error(crs, WGS84, places))
    return shifted(crs, (0.0, 0.0, 0.0)) if loose and _ellipsoid(crs).inverse_flattening else crs


def _is_global(crs: CRS) -> bool:
    """Datums of the satellite age share one ellipsoid. Worldwide products put WGS 84's degrees on a sphere."""
    figure = _ellipsoid(crs)
    return abs(figure.semi_major_metre - 6378137) < 2.5 or not figure.inverse_flattening


def _is_wgs84(crs: CRS) -> bool:
    return _same_datum(crs, WGS84)


def _same_datum(a: CRS, b: CRS) -> bool:
    # Nameless datums on one ellipsoid are told apart only by the shifts that they carry.
    if a.is_bound and b.is_bound:
        return _carried_shift(a) == _carried_shift(b) and _ellipsoid(a) == _ellipsoid(b)
    names = {datum.name for crs in (a, b) if (datum := _geodetic(crs).datum)}
    if any(map(NAMELESS.match, names)) and (a.is_bound or b.is_bound or len(names) > 1):
        return False
    return _geodetic(a).equals(_geodetic(b), ignore_axis_order=True)


def _carried_shift(crs: CRS) -> list[float]:
    assert crs.coordinate_operation
    return list(crs.coordinate_operation.towgs84)


def _ellipsoid(crs: CRS) -> Ellipsoid:
    ellipsoid = _geodetic(crs).ellipsoid
    assert ellipsoid
    return ellipsoid


def _like(crs: CRS, other: CRS) -> CRS:
    """`crs` with the shift that `other`, on the same datum, carries, so that none is applied between them."""
    if crs.is_bound == other.is_bound:
        return crs
    return (
        CRS(BoundCRS(crs, other.target_crs, other.coordinate_operation).to_wkt())
        if other.is_bound
        else _unbound(crs)
    )


def _unbound(crs: CRS) -> CRS:
    return crs.source_crs if crs.is_bound and crs.source_crs else crs


def _geodetic(crs: CRS) -> CRS:
    geodetic = _unbound(crs).geodetic_crs
    assert geodetic
    return geodetic


def _places(grid: Grid) -> Places:
    """The middle of the grid and of each of its quarters."""
    return _places_in(str(grid.crs), grid.bounds)


@lru_cache(maxsize=16)
def _places_in(wkt: str, bounds: Bounds) -> Places:
    left, bottom, right, top = bounds
    to_degrees = Transformer.from_crs(wkt, WGS84, always_xy=True)
    shares = (0.5, 0.5), (0.25, 0.25), (0.25, 0.75), (0.75, 0.25), (0.75, 0.75)
    return tuple(
        to_degrees.transform(left + x * (right - left), bottom + y * (top - bottom)) for x, y in shares
    )
