"""Measure an inventory, and store its statistics and its density."""

from dataclasses import asdict

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.inventory.cleaning import keep_clear_of
from engine.inventory.density import density, density_grid
from engine.inventory.measures import measure
from engine.inventory.roles import FieldRoles
from engine.inventory.sizes import fit_sizes
from engine.io.raster import Raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors, write_vectors
from engine.project import Draft, Layer, Style
from engine.rasterise import burn
from engine.steps.describe.settings import DescribeSettings
from engine.steps.describe.wording import MEASURES
from engine.text import quoted, tr
from engine.text.phrases import inventory as phrases
from engine.workflow.dem import dem_reader
from engine.workflow.field_roles import field_roles
from engine.workflow.kinds.reviews import (
    DENSITY_FILE,
    MEASURES_FILE,
    STATISTICS,
    LandslideGroup,
    Medians,
    SizeFit,
    StatisticsRecord,
)
from engine.workflow.step import Run


def describe_inventory(run: Run[DescribeSettings]) -> None:
    settings, landslides = run.settings, read_vectors(run.path("inventory"), progress=run.progress)
    if landslides.empty:
        raise InputError(
            tr("'{name}' has no landslides yet.", name=settings.inventory),
            tr("Draw some landslides first."),
            field="inventory",
        )
    roles = _roles(run, landslides)
    types, (years, unread) = roles.labels(landslides), roles.years(landslides)
    if unread:
        run.progress.notice(phrases.UNREAD_DATES(texts=quoted(unread, 5)))
    measuring = run.progress.part(0.15, 0.6, tr("Measuring landslides"))
    table = measure(landslides.geometry.to_numpy(), dem_reader(run.project), measuring)
    table["volume_m3"] = settings.volume_factor * table["area_m2"] ** settings.volume_exponent
    areas = table["area_m2"].dropna().to_numpy()
    result = run.result(STATISTICS.name)
    run.progress.update(0.65, tr("Mapping their density"))
    peak = _map_density(run, result, landslides)
    result.record = StatisticsRecord(
        inventory=run.item("inventory").name,
        count=len(table),
        polygons=len(areas),
        area_km2=float(areas.sum()) / 1e6,
        volume_m3=float(table["volume_m3"].sum()),
        medians=Medians(**table[list(Medians.model_fields)].median().dropna()),
        by_type=_counted(types, table),
        by_year=_counted(pd.Series(years).astype("Int64"), table),
        fit=_fitted(areas),
        peak_per_km2=peak,
    )
    saving = run.progress.part(0.75, 1, tr("Saving the measurements"))
    measured = keep_clear_of(landslides, MEASURES)[0].assign(**table[list(MEASURES)].round(1))
    write_vectors(result.path(MEASURES_FILE), measured.assign(area_m2=table["area_m2"]), saving)
    result.layers.append(Layer(file=MEASURES_FILE, title=phrases.MEASURED, style=Style(kind="shapes")))
    if off := int((table["on_dem"] < 1 - 1e-6).sum()):
        run.progress.notice(phrases.PAST_THE_DEM(count=off))


def _fitted(areas: np.ndarray) -> SizeFit | None:
    if not (fit := fit_sizes(areas)):
        return None
    return SizeFit(**asdict(fit), exponent=fit.exponent, rollover_m2=fit.rollover, misfit=fit.misfit(areas))


def _field(landslides: gpd.GeoDataFrame, wanted: str, setting_name: str) -> str:
    fields = list(landslides.columns.drop("geometry"))
    if found := [field for field in fields if field.casefold() == wanted.casefold()]:
        return found[0]
    raise InputError(
        tr("The inventory has no field '{field}'.", field=wanted),
        tr("Choose one of: {choices}.", choices=", ".join(fields)),
        field=setting_name,
        choices=tuple(fields),
    )


def _roles(run: Run[DescribeSettings], landslides: gpd.GeoDataFrame) -> FieldRoles:
    """The step's own settings overrule those of the inventory."""
    settings, own = run.settings, field_roles(run.project, [run.item("inventory")], landslides)
    dates = (_field(landslides, settings.date_field, "date_field"),) if settings.date_field else own.dates
    types = (_field(landslides, settings.type_field, "type_field"),) if settings.type_field else own.types
    return FieldRoles({name: settings.date_order or own.dates.get(name) for name in dates}, types)


def _counted(labels: pd.Series, table: pd.DataFrame) -> tuple[LandslideGroup, ...]:
    """Nothing where no landslide has a label; else those without one come last, under None."""
    if labels.isna().all():
        return ()
    return tuple(
        LandslideGroup(
            label=None if pd.isna(label) else str(label), count=len(areas), area_km2=float(areas.sum()) / 1e6
        )
        for label, areas in table["area_m2"].groupby(labels, dropna=False)
    )


def _map_density(run: Run[DescribeSettings], result: Draft, landslides: gpd.GeoDataFrame) -> float:
    """Returns the highest density."""
    grid = density_grid(run.grid, run.settings.radius)
    with Raster(run.path("dem")) as dem:
        surveyed = ~np.isnan(dem.read(shape=grid.shape))
    if areas := [read_vectors(run.project.path(item), columns=[]).geometry for item in run.items("areas")]:
        surveyed &= burn(np.concatenate(areas), grid, all_touched=True)
    x, y = shapely.get_coordinates(shapely.centroid(landslides.geometry.to_numpy())).T
    values = density(x, y, grid, surveyed, run.settings.radius)
    write_raster(result.path(DENSITY_FILE), grid, values)
    peak = float(np.nanmax(values, initial=0))
    style = Style(kind="ramp", ramp="YlOrBr", high=float(f"{peak:.2g}") or 1, unit="/km²")
    result.layers = [Layer(file=DENSITY_FILE, title=phrases.DENSITY, style=style, opacity=0.7)]
    return peak
