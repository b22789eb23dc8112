"""Several inventories as one."""

from collections.abc import Mapping
from itertools import accumulate

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.inventory import ID
from engine.inventory.fields import merged_values

ORIGIN = "from_inventory"
ID_BLOCK = 1_000_000


def id_offsets(inventories: Mapping[str, gpd.GeoDataFrame]) -> dict[str, int]:
    """Each inventory's ids move into a block of their own, so that editing one renumbers nothing."""
    blocks = (int(frame[ID].to_numpy().max(initial=0)) // ID_BLOCK + 1 for frame in inventories.values())
    return {name: ID_BLOCK * n for name, n in zip(inventories, accumulate(blocks, initial=0), strict=False)}


def stacked(inventories: Mapping[str, gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    spellings: dict[str, str] = {ORIGIN: ORIGIN}
    frames, offsets = [], id_offsets(inventories)
    for name, landslides in inventories.items():
        frame = landslides.rename(columns=lambda field: spellings.setdefault(field.casefold(), field))
        # Years and flags must stay what they are when another inventory leaves them empty.
        exact = frame.select_dtypes(["integer", "bool"]).convert_dtypes()
        frames.append(frame.assign(**{**exact, ID: frame[ID] + offsets[name]}))
        if len(inventories) > 1:
            frames[-1][ORIGIN] = name
    whole = pd.concat(frames, ignore_index=True)
    for field in whole.columns[whole.dtypes == "object"]:
        whole[field] = whole[field].astype("string")
    return gpd.GeoDataFrame(whole, crs=frames[0].crs)


def without_duplicates(
    landslides: gpd.GeoDataFrame, pairs: pd.DataFrame
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """Keep an outline before a point, and else the earlier row; it takes over what only the other records.

    Also return the positions of each `dropped` row and of the one `kept` for it.
    """
    is_point = (landslides.area == 0).to_numpy()
    duplicates = pairs[pairs["duplicate"]].sort_values("shared", ascending=False, kind="stable")
    ordered = [
        sorted(pair, key=lambda row: (is_point[row], row))
        for pair in duplicates[["larger", "smaller"]].to_numpy().tolist()
    ]
    keeper: dict[int, int] = {}
    for kept, dropped in ordered:
        keeper.setdefault(dropped, kept)
    groups: dict[int, list[int]] = {}
    for dropped in sorted(keeper):
        while keeper[dropped] in keeper:
            keeper[dropped] = keeper[keeper[dropped]]
        groups.setdefault(keeper[dropped], [keeper[dropped]]).append(dropped)
    fields = landslides.columns.drop("geometry")
    rows = [row for group in groups.values() for row in group]
    records = dict(zip(rows, landslides[fields].iloc[rows].to_dict("records"), strict=True))
    filled = [merged_values(records[row] for row in group) for group in groups.values()]
    whole = landslides.copy()
    for position, field in zip(whole.columns.get_indexer(fields), fields, strict=True):
        values = pd.array([record.get(field) for record in filled], dtype=whole[field].dtype)
        whole.iloc[list(groups), position] = values
    joined = pd.DataFrame({"dropped": list(keeper), "kept": list(keeper.values())}, dtype=int)
    return whole[~np.isin(np.arange(len(whole)), joined["dropped"])], joined.sort_values("dropped")
