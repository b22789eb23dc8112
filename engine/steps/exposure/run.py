"""Place the assets in their zones, and add them up."""

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.inventory.cleaning import keep_clear_of
from engine.io.vector import read_vectors, write_vectors
from engine.progress import Progress
from engine.project import Draft, Layer
from engine.reach.exposure import UNMAPPED, place_assets
from engine.steps.exposure.districts import sum_by_district
from engine.steps.exposure.layers import (
    ASSET_STYLE,
    LEVELS,
    SUMS,
)
from engine.steps.exposure.settings import ExposureSettings
from engine.steps.exposure.zones import GradedCells, read_zones, worst_with_outlines
from engine.text import ENGLISH, speaking, tr
from engine.text.phrases.maps import EXPOSURE_OF, NO_AMOUNT
from engine.workflow.kinds import DISTRICTS, EXPOSURE, ZONING
from engine.workflow.kinds.runout import (
    DistrictExposure,
    ExposureByZone,
    ExposureRecord,
    MapKey,
    Measure,
    ZoneAmounts,
)
from engine.workflow.step import Run

MAPS: tuple[MapKey, ...] = "zoning", "susceptibility", "reach"


def count_exposure(run: Run[ExposureSettings]) -> None:
    assets = {
        item.name: read_vectors(run.project.path(item), progress=run.progress) for item in run.items("assets")
    }
    field = _field_to_add(run, assets)
    items, polygons = {key: item for key in MAPS for item in run.items(key)}, None
    deciding = list(items)
    if signed := items.get("zoning"):
        # The maps behind the zoning say why an asset is in its class.
        record = ZONING.read(signed)
        polygons = read_vectors(run.project.path(signed), columns=["zone"], progress=run.progress)
        items["susceptibility"], items["reach"] = run.project[record.map], run.project[record.reach]
    zonings = {key: read_zones(run.project, item, run.progress.quiet()) for key, item in items.items()}
    districts = read_vectors(run.path("districts")) if run.items("districts") else None
    outlines = np.array([], object) if districts is None else districts.geometry.to_numpy()
    result, amounts = run.result(EXPOSURE.name), []
    for done, (name, features) in enumerate(assets.items()):
        progress = run.progress.part(
            done / len(assets), (done + 1) / len(assets), tr("Finding the zones of {name}", name=name)
        )
        maps = [zoning.cells for zoning in zonings.values()]
        placed = place_assets(features.geometry.to_numpy(), run.grid, maps, outlines, progress.part(0, 0.3))
        placed = placed.rename(columns=dict(enumerate(zonings)))
        if polygons is not None:
            placed["zoning"] = worst_with_outlines(placed, polygons, progress.part(0.3, 0.7))
        levels = np.array([zonings[key].level(placed[key].to_numpy()) for key in deciding])
        # One map is enough to show a danger, but only all of them can rule it out.
        placed["level"] = np.where(levels.max(axis=0) > 0, levels.max(axis=0), levels.min(axis=0))
        _write_assets(result, name, features, placed, zonings, progress.part(0.7, 1))
        amounts += _amounts(name, features, placed.drop(columns="geometry"), field)
    # The leading measure orders the districts: the added field, else what is counted, the most numerous first.
    amounts.sort(key=lambda rows: (("sum", "count", "km").index(rows["unit"].iloc[0]), -len(rows)))
    table = pd.concat(amounts, ignore_index=True)
    for column, counts in zip(SUMS, (table["level"] == 2, table["level"] >= 1, True), strict=True):
        table[column] = table["amount"] * counts
    table["unmapped"] = table["amount"] * (table["level"] == UNMAPPED)
    totals = table.groupby(["measure", "unit"], sort=False)[[*SUMS, "unmapped"]].sum().round(3)
    measures = tuple(map(Measure.model_validate, totals.reset_index().to_dict("records")))
    worst: tuple[DistrictExposure, ...] = ()
    if districts is not None:
        worst = sum_by_district(
            result, table, measures, districts, DISTRICTS.read(run.item("districts")).field
        )
    by_zone = {key: _by_zone(table, key, zoning) for key, zoning in zonings.items()}
    result.record = ExposureRecord(measures=measures, maps=by_zone, districts=worst, counts_landslides=True)


def _field_to_add(run: Run[ExposureSettings], assets: dict[str, gpd.GeoDataFrame]) -> str | None:
    """Check the field, and turn it into numbers under the spelling that the user gave."""
    wanted = run.settings.add_up
    if not wanted:
        return None
    holders = {
        name: column
        for name, features in assets.items()
        for column in features.columns.drop("geometry")
        if column.casefold() == wanted.casefold() and not features.geom_type.str.contains("Line").all()
    }
    if not holders:
        choices = tuple(sorted({c for features in assets.values() for c in features.select_dtypes("number")}))
        remedy = tr("Choose one of: {names}.", names=", ".join(choices)) if choices else tr("Leave it empty.")
        raise InputError(
            tr("No points or buildings have a field '{field}'.", field=wanted),
            remedy,
            field="add_up",
            choices=choices,
        )
    for name, column in holders.items():
        given = assets[name][column].replace(r"^\s*$", np.nan, regex=True)
        values = pd.to_numeric(given, errors="coerce")
        if len(wrong := given[given.notna() & ~(values >= 0)]):
            raise InputError(
                tr(
                    "The field '{field}' of '{name}' contains '{value}', which is not a valid amount.",
                    field=column,
                    name=name,
                    value=str(wrong.iloc[0]),
                ),
                tr("Choose a field with numbers of 0 or more, or correct that value."),
                field="add_up",
            )
        if values.isna().any():
            run.progress.notice(NO_AMOUNT(count=values.isna().sum(), name=name, field=column))
        assets[name] = assets[name].assign(**{column: values}).rename(columns={column: wanted})
    return wanted


def _amounts(
    name: str, features: gpd.GeoDataFrame, placed: pd.DataFrame, field: str | None
) -> list[pd.DataFrame]:
    lines, whole = placed[placed["km"].notna()], placed[placed["km"].isna()]
    amounts = [
        whole.assign(measure=name, unit="count", amount=1),
        lines.assign(measure=f"{name} (km)", unit="km", amount=lines["km"]),
    ]
    if field in features:
        values = features[field].fillna(0).to_numpy()[whole["asset"]]
        amounts.append(whole.assign(measure=f"{name}: {field}", unit="sum", amount=values))
    return [rows for rows in amounts if len(rows)]


def _write_assets(
    result: Draft,
    name: str,
    features: gpd.GeoDataFrame,
    placed: pd.DataFrame,
    zonings: dict[MapKey, GradedCells],
    progress: Progress,
) -> None:
    placed = placed.sort_values(["level", *zonings], ascending=False, kind="stable")
    ours = {"exposure": placed["level"].map(LEVELS)}
    with speaking(ENGLISH):  # Programs read these values.
        for key, zoning in zonings.items():
            ours["landslide_zone" if key == "zoning" else f"{key}_zone"] = placed[key].map(
                {zone: str(label) for zone, label in zoning.labels.items()}
            )
    if placed["km"].notna().any():
        ours["length_m"] = (1000 * placed["km"]).round(1)
    shapes = keep_clear_of(features, ours)[0].iloc[placed["asset"]].set_axis(placed.index)
    file = f"assets-{len(result.layers) + 1}.gpkg"
    shapes = shapes.assign(**ours).set_geometry(placed["geometry"], crs=features.crs)
    write_vectors(result.path(file), shapes, progress)
    result.layers.append(Layer(file=file, title=EXPOSURE_OF(name=name), style=ASSET_STYLE))


def _by_zone(table: pd.DataFrame, key: str, zoning: GradedCells) -> ExposureByZone:
    sums = table.pivot_table("amount", key, "measure", "sum", fill_value=0)
    sums = sums.reindex(list(zoning.labels), columns=table["measure"].unique(), fill_value=0).round(3)
    return ExposureByZone(
        zones=tuple(
            ZoneAmounts(zone=zoning.labels[zone], amounts=tuple(row.tolist()))
            for zone, row in sums.iterrows()
            if zone != UNMAPPED or row.any()
        ),
        exposed=zoning.named_from(zoning.exposed_from),
        highly_exposed=zoning.named_from(zoning.highly_from),
    )
