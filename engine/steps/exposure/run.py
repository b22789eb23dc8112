from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.inventory.cleaning import keep_clear_of
from engine.io.vector import read_vectors, write_vectors
from engine.progress import Progress
from engine.project import Draft, Layer
from engine.reach.exposure import NO_DISTRICT, UNMAPPED, place_assets
from engine.steps.exposure.results import (
    ASSET_STYLE,
    DISTRICT_STYLE,
    DISTRICTS_FILE,
    LEVELS,
    REPORTED_DISTRICTS,
    SUMS,
    numbers,
    verdict,
)
from engine.steps.exposure.settings import ExposureSettings
from engine.steps.exposure.zoning import Zoning, read_zoning
from engine.workflow.step import Run

NO_DISTRICT_NAME = "Outside all districts"


def count_exposure(run: Run[ExposureSettings]) -> None:
    assets = {
        item.name: read_vectors(run.project.path(item), progress=run.progress) for item in run.items("assets")
    }
    field = _field_to_add(run, assets)
    zonings = {
        key: read_zoning(run.project, item, run.progress.quiet())
        for key in ("susceptibility", "reach")
        for item in run.items(key)
    }
    districts = read_vectors(run.path("districts")) if run.items("districts") else None
    outlines = np.array([], object) if districts is None else districts.geometry.to_numpy()
    result, amounts = run.result("exposure"), []
    for done, (name, features) in enumerate(assets.items()):
        progress = run.progress.part(done / len(assets), (done + 1) / len(assets), f"Placing {name}")
        maps = [zoning.cells for zoning in zonings.values()]
        placed = place_assets(features.geometry.to_numpy(), run.grid, maps, outlines, progress.part(0, 0.7))
        placed = placed.rename(columns=dict(enumerate(zonings)))
        levels = np.array([zoning.level(placed[key].to_numpy()) for key, zoning in zonings.items()])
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
    result.summary = _summary(table, zonings)
    if districts is not None:
        _sum_by_district(result, table, districts, run.item("districts").summary["field"])
    result.verdict, result.numbers = verdict(result.summary), numbers(result.summary)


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
        remedy = f"Choose one of: {', '.join(choices)}." if choices else "Leave it empty."
        raise InputError(
            f"No points or buildings have a field '{wanted}'.", remedy, field="add_up", choices=choices
        )
    for name, column in holders.items():
        given = assets[name][column].replace(r"^\s*$", np.nan, regex=True)
        values = pd.to_numeric(given, errors="coerce")
        if len(wrong := given[given.notna() & ~(values >= 0)]):
            raise InputError(
                f"The field '{column}' of '{name}' holds '{wrong.iloc[0]}', which is no amount.",
                "Choose a field of numbers from 0 up, or mend that value.",
                field="add_up",
            )
        if values.isna().any():
            run.progress.notice(
                f"{values.isna().sum():,} of '{name}' have no {column}, and add nothing to its sum."
            )
        assets[name] = assets[name].assign(**{column: values}).rename(columns={column: wanted})
    return wanted


def _amounts(
    name: str, features: gpd.GeoDataFrame, placed: pd.DataFrame, field: str | None
) -> list[pd.DataFrame]:
    lines, whole = placed[placed["km"].notna()], placed[placed["km"].isna()]
    amounts = [
        whole.assign(measure=name, noun=name, unit="count", amount=1),
        lines.assign(measure=f"{name} (km)", noun=f"km of {name}", unit="km", amount=lines["km"]),
    ]
    if field in features:
        values = features[field].fillna(0).to_numpy()[whole["asset"]]
        amounts.append(whole.assign(measure=f"{name}: {field}", noun=field, unit="sum", amount=values))
    return [rows for rows in amounts if len(rows)]


def _write_assets(
    result: Draft,
    name: str,
    features: gpd.GeoDataFrame,
    placed: pd.DataFrame,
    zonings: dict[str, Zoning],
    progress: Progress,
) -> None:
    placed = placed.sort_values(["level", *zonings], ascending=False, kind="stable")
    ours = {"exposure": placed["level"].map(LEVELS)}
    ours |= {f"{key}_zone": placed[key].map(zoning.labels) for key, zoning in zonings.items()}
    if placed["km"].notna().any():
        ours["length_m"] = (1000 * placed["km"]).round(1)
    shapes = keep_clear_of(features, ours)[0].iloc[placed["asset"]].set_axis(placed.index)
    file = f"assets-{len(result.layers) + 1}.gpkg"
    shapes = shapes.assign(**ours).set_geometry(placed["geometry"], crs=features.crs)
    write_vectors(result.path(file), shapes, progress)
    result.layers.append(Layer(file=file, title=f"Exposure of {name}", style=ASSET_STYLE))


def _summary(table: pd.DataFrame, zonings: dict[str, Zoning]) -> dict[str, Any]:
    totals = table.groupby(["measure", "noun", "unit"], sort=False)[[*SUMS, "unmapped"]].sum().round(3)
    summary: dict[str, Any] = {
        "measures": totals.reset_index().to_dict("records"),
        "maps": {},
        "districts": [],
    }
    for key, zoning in zonings.items():
        sums = table.pivot_table("amount", key, "measure", "sum", fill_value=0)
        sums = sums.reindex(list(zoning.labels), columns=table["measure"].unique(), fill_value=0).round(3)
        summary["maps"][key] = {
            "zones": [
                {"zone": zoning.labels[zone], "amounts": row.tolist()}
                for zone, row in sums.iterrows()
                if zone != UNMAPPED or row.any()
            ],
            "exposed": zoning.named_from(zoning.exposed_from),
            "highly_exposed": zoning.named_from(zoning.highly_from),
        }
    return summary


def _sum_by_district(
    result: Draft, table: pd.DataFrame, districts: gpd.GeoDataFrame, name_field: str
) -> None:
    measures = table["measure"].unique()
    places = [*range(len(districts)), *([NO_DISTRICT] if (table["district"] == NO_DISTRICT).any() else [])]
    columns = [(kind, measure) for measure in measures for kind in SUMS]
    sums = table.pivot_table(list(SUMS), "district", "measure", "sum", fill_value=0)
    sums = sums.reindex(places, columns=columns, fill_value=0).round(3)
    sums = sums.sort_values(
        [column for column in columns if column[0] != "total"], ascending=False, kind="stable"
    )
    sums.columns = [f"{measure}, {SUMS[kind]}" for kind, measure in columns]
    names = [*districts[name_field].astype(object).fillna("Unnamed").astype(str), NO_DISTRICT_NAME]
    # A file of its own, as there may be thousands of villages; the summary keeps the worst.
    listed = sums.set_axis([names[place] for place in sums.index]).rename_axis("Village or district")
    lead = table[table["measure"] == measures[0]]
    unmapped = lead.groupby("district")["unmapped"].sum().reindex(sums.index, fill_value=0).round(3)
    if unmapped.any():
        listed["not mapped"] = unmapped.to_numpy()
    listed.reset_index().to_json(result.path(DISTRICTS_FILE), orient="split", index=False)
    sums = sums.drop(index=NO_DISTRICT, errors="ignore")
    result.summary["districts"] = [
        {"name": names[place], **dict(zip(SUMS, row.iloc[:3].tolist(), strict=True))}
        for place, row in sums.head(REPORTED_DISTRICTS).iterrows()
    ]
    # What lies off the maps is not known to be safe, and so does not lower a district's share.
    unmapped = unmapped[sums.index]
    share = sums.iloc[:, 0] / (sums.iloc[:, 2] - unmapped)
    classes = [category.value for category in DISTRICT_STYLE.classes]
    cases = [share > 0.5, share > 0.2, share > 0, share == 0, unmapped > 0]
    sums.insert(0, "exposure", np.select(cases, classes[:-1], classes[-1]))
    sums.insert(0, "rank", np.arange(1, len(sums) + 1))
    sums = keep_clear_of(gpd.GeoDataFrame(sums, geometry=districts.geometry.iloc[sums.index]), ())[0]
    shapes = keep_clear_of(districts, sums.columns.drop("geometry"))[0].drop(columns="geometry")
    write_vectors(result.path("districts.gpkg"), gpd.GeoDataFrame(shapes.iloc[sums.index].join(sums)))
    title = f"Highly exposed {result.summary['measures'][0]['noun']}"
    result.layers.insert(0, Layer(file="districts.gpkg", title=title, style=DISTRICT_STYLE))
