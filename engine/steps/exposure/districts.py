"""Exposure summed by village or district: a table of all, a map of them, and the worst for the record."""

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.inventory.cleaning import keep_clear_of
from engine.io.vector import write_vectors
from engine.project import Draft, Layer
from engine.reach.exposure import holds_others
from engine.steps.exposure.layers import DISTRICT_STYLE, DISTRICTS_FILE, REPORTED_DISTRICTS, SUMS
from engine.text.phrases.maps import HIGHLY_EXPOSED_SHARE
from engine.workflow.kinds.runout import DistrictExposure, Measure

NO_DISTRICT = -1


def sum_by_district(
    result: Draft,
    table: pd.DataFrame,
    measures: tuple[Measure, ...],
    districts: gpd.GeoDataFrame,
    name_field: str,
) -> tuple[DistrictExposure, ...]:
    """An asset counts in every district that holds it: in its village, and in that village's county too."""
    table = table.explode("districts")
    table["district"] = table["districts"].astype(float).fillna(NO_DISTRICT).astype(int)
    places = [*range(len(districts)), *([NO_DISTRICT] if (table["district"] == NO_DISTRICT).any() else [])]
    columns = [(kind, one.measure) for one in measures for kind in SUMS]
    sums = table.pivot_table(list(SUMS), "district", "measure", "sum", fill_value=0)
    sums = sums.reindex(places, columns=columns, fill_value=0).round(3)
    sums = sums.sort_values(
        [column for column in columns if column[0] != "total"], ascending=False, kind="stable"
    )
    # A county would always outrank its own villages, so it comes after them.
    counties = np.flatnonzero(holds_others(districts.geometry.to_numpy()))
    sums = sums.iloc[np.argsort(sums.index.isin(counties), kind="stable")]
    sums.columns = [f"{measure}, {SUMS[kind]}" for kind, measure in columns]
    names = districts[name_field].astype(object).fillna("?").astype(str).tolist()
    # A file of its own, as there may be thousands of villages; the record keeps the worst.
    listed = sums.set_axis(
        pd.Index([None if n == NO_DISTRICT else names[n] for n in sums.index], object, name="name")
    )
    lead = table[table["measure"] == measures[0].measure]
    unmapped = lead.groupby("district")["unmapped"].sum().reindex(sums.index, fill_value=0).round(3)
    if unmapped.any():
        listed["unmapped"] = unmapped.to_numpy()
    listed.reset_index().to_json(result.path(DISTRICTS_FILE), orient="split", index=False)
    sums = sums.drop(index=NO_DISTRICT, errors="ignore")
    worst = tuple(
        DistrictExposure(
            name=names[place], highly_exposed=row.iloc[0], exposed=row.iloc[1], total=row.iloc[2]
        )
        for place, row in sums.drop(index=counties).head(REPORTED_DISTRICTS).iterrows()
    )
    _write_map(result, districts, sums, unmapped[sums.index], counties, measures[0])
    return worst


def _write_map(
    result: Draft,
    districts: gpd.GeoDataFrame,
    sums: pd.DataFrame,
    unmapped: pd.Series,
    counties: np.ndarray,
    lead: Measure,
) -> None:
    # What lies off the maps is not known to be safe, and so does not lower a district's share.
    share = sums.iloc[:, 0] / (sums.iloc[:, 2] - unmapped)
    classes = [category.value for category in DISTRICT_STYLE.classes]
    cases = [share > 0.5, share > 0.2, share > 0, share == 0, unmapped > 0]
    sums.insert(0, "exposure", np.select(cases, classes[:-1], classes[-1]))
    sums.insert(0, "rank", np.arange(1, len(sums) + 1))
    sums = sums.iloc[np.argsort(~sums.index.isin(counties), kind="stable")]  # drawn under the villages
    sums = keep_clear_of(gpd.GeoDataFrame(sums, geometry=districts.geometry.iloc[sums.index]), ())[0]
    shapes = keep_clear_of(districts, sums.columns.drop("geometry"))[0].drop(columns="geometry")
    write_vectors(result.path("districts.gpkg"), gpd.GeoDataFrame(shapes.iloc[sums.index].join(sums)))
    title = HIGHLY_EXPOSED_SHARE(name=lead.subject)
    result.layers.insert(0, Layer(file="districts.gpkg", title=title, style=DISTRICT_STYLE))
