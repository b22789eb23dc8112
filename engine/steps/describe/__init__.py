"""Measure each landslide, and sum up the inventory."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal

from engine.errors import InputError
from engine.project import Draft, Layer, Need, Project, Style
from engine.steps.describe.wording import (
    DENSITY_FILE,
    GUZZETTI_2009,
    MALAMUD_2004,
    MEASURES,
    MEASURES_FILE,
    method,
    numbers,
    present,
    verdict,
)
from engine.text import listed
from engine.workflow.dem import ground_of
from engine.workflow.settings import Settings, setting
from engine.workflow.step import Run, Step

if TYPE_CHECKING:
    import geopandas as gpd
    import numpy as np
    import pandas as pd


class DescribeSettings(Settings):
    inventory: str | None = setting(None, "Inventory", "The landslides to describe.", kinds=("inventory",))
    type_field: str | None = setting(
        None, "Field of types", "The field by which landslides are counted.", field_of="inventory"
    )
    date_field: str | None = setting(
        None, "Field of dates", "The field that holds each landslide's date or year.", field_of="inventory"
    )
    date_order: Literal["day-first", "month-first", "year-first"] | None = setting(
        None, "Order in dates", "For dates such as 08/05/12.", unset="asked if in doubt", expert=True
    )
    radius: float = setting(
        1000.0,
        "Density radius",
        "The density at a place counts the landslides within about this distance.",
        low=50,
        high=50_000,
        unit="m",
        expert=True,
    )
    volume_factor: float = setting(
        0.074,
        "Volume factor",
        "Volume is this factor times the area to a power, in metres. Put in a regional law if you have one.",
        low=0.0001,
        high=1000,
        expert=True,
    )
    volume_exponent: float = setting(
        1.45, "Volume exponent", "The power of the area in that law.", low=0.5, high=2, expert=True
    )


def inputs(project: Project, settings: DescribeSettings) -> dict[str, Need]:
    return {
        "dem": Need(kinds=("dem",)),
        "inventory": Need(kinds=("inventory",), name=settings.inventory),
        "areas": Need(kinds=("area",), count="every"),
    }


def describe_inventory(run: Run[DescribeSettings]) -> None:
    import pandas as pd

    from engine.inventory.cleaning import keep_clear_of
    from engine.inventory.measures import measure
    from engine.inventory.sizes import fit_sizes
    from engine.io.vector import read_vectors, write_vectors

    settings, landslides = run.settings, read_vectors(run.path("inventory"), progress=run.progress)
    if landslides.empty:
        raise InputError(f"'{settings.inventory}' holds no landslides yet.", "Draw some.", field="inventory")
    types, years = _types(settings, landslides), _years(run, landslides)
    measuring = run.progress.part(0.15, 0.6, "Measuring landslides")
    table = measure(landslides.geometry.to_numpy(), ground_of(run.project), measuring)
    table["volume_m3"] = settings.volume_factor * table["area_m2"] ** settings.volume_exponent
    areas = table["area_m2"].dropna().to_numpy()
    fit = fit_sizes(areas)
    result = run.result("description")
    result.summary = {
        "inventory": settings.inventory,
        "count": len(table),
        "polygons": len(areas),
        "area_km2": float(areas.sum()) / 1e6,
        "volume_m3": float(table["volume_m3"].sum()),
        "medians": {name: float(value) for name, value in table[list(MEASURES)].median().dropna().items()},
        "by_type": _counted(types, table),
        "by_year": _counted(pd.Series(years).astype("Int64"), table),
        "fit": fit
        and asdict(fit)
        | {"exponent": fit.exponent, "rollover_m2": fit.rollover, "misfit": fit.misfit(areas)},
    }
    result.summary["medians"].pop("aspect_deg", None)
    run.progress.update(0.65, "Mapping their density")
    _map_density(run, result, landslides)
    saving = run.progress.part(0.75, 1, "Saving the measures")
    measured = keep_clear_of(landslides, MEASURES)[0].assign(**table[list(MEASURES)].round(1))
    write_vectors(result.path(MEASURES_FILE), measured.assign(area_m2=table["area_m2"]), saving)
    result.layers.append(Layer(file=MEASURES_FILE, title="Measured landslides", style=Style(kind="shapes")))
    result.verdict, result.numbers = verdict(result.summary), numbers(result.summary)
    if off := int((table["on_dem"] < 1 - 1e-6).sum()):
        run.progress.notice(
            f"{off:,} landslides reach past the DEM; their relief and slope are of the part on it."
        )


def _field(landslides: gpd.GeoDataFrame, wanted: str, setting_name: str) -> str:
    fields = list(landslides.columns.drop("geometry"))
    if found := [field for field in fields if field.casefold() == wanted.casefold()]:
        return found[0]
    raise InputError(
        f"The inventory has no field '{wanted}'.",
        f"Choose one of: {', '.join(fields)}.",
        field=setting_name,
        choices=tuple(fields),
    )


def _types(settings: DescribeSettings, landslides: gpd.GeoDataFrame) -> pd.Series:
    import pandas as pd

    from engine.inventory.fields import tidy_labels, type_field

    field = (
        _field(landslides, settings.type_field, "type_field")
        if settings.type_field
        else type_field(landslides)
    )
    return tidy_labels(landslides[field]) if field else pd.Series()


def _years(run: Run[DescribeSettings], landslides: gpd.GeoDataFrame) -> np.ndarray:
    from engine.inventory.fields import landslide_years

    wanted = run.settings.date_field
    years, unread = landslide_years(
        landslides, _field(landslides, wanted, "date_field") if wanted else None, run.settings.date_order
    )
    if unread:
        run.progress.notice(
            f"Not read as dates, and counted as unknown: {listed(list(map(repr, unread)), 5)}."
        )
    return years


def _counted(labels: pd.Series, table: pd.DataFrame) -> list[dict[str, Any]]:
    """Nothing where no landslide has a label; else those without one come last, under None."""
    import pandas as pd

    if labels.isna().all():
        return []
    return [
        {
            "label": None if pd.isna(label) else str(label),
            "count": len(areas),
            "area_km2": float(areas.sum()) / 1e6,
        }
        for label, areas in table["area_m2"].groupby(labels, dropna=False)
    ]


def _map_density(run: Run[DescribeSettings], result: Draft, landslides: gpd.GeoDataFrame) -> None:
    import numpy as np
    import shapely

    from engine.inventory.density import density, density_grid
    from engine.io.raster import Raster
    from engine.io.raster_writer import write_raster
    from engine.io.vector import read_vectors
    from engine.rasterise import burn

    grid = density_grid(run.grid, run.settings.radius)
    with Raster(run.path("dem")) as dem:
        surveyed = ~np.isnan(dem.read(shape=grid.shape))
    if areas := [read_vectors(run.project.path(item), columns=[]).geometry for item in run.items("areas")]:
        surveyed &= burn(np.concatenate(areas), grid, all_touched=True)
    x, y = shapely.get_coordinates(shapely.centroid(landslides.geometry.to_numpy())).T
    values = density(x, y, grid, surveyed, run.settings.radius)
    write_raster(result.path(DENSITY_FILE), grid, values)
    result.summary["peak_per_km2"] = peak = float(np.nanmax(values, initial=0))
    style = Style(kind="ramp", ramp="YlOrBr", high=float(f"{peak:.2g}") or 1, unit="per km²")
    result.layers = [Layer(file=DENSITY_FILE, title="Landslide density", style=style, opacity=0.7)]


STEP = Step(
    "describe",
    "Describe the inventory",
    "Measures each landslide, counts them by type and year, maps their density, and compares their sizes with "
    "those of complete inventories.",
    "description",
    DescribeSettings,
    inputs,
    describe_inventory,
    present,
    method,
    (GUZZETTI_2009, MALAMUD_2004),
)
