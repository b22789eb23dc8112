"""Several inventories as one."""

from collections.abc import Mapping
from itertools import accumulate

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.inventory import ID
from engine.inventory.fields import SEPARATORS, merged_values
from engine.progress import SILENT, Progress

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
        if pd.api.types.infer_dtype(whole[field]) != "string":
            whole[field] = whole[field].astype("string")
    return gpd.GeoDataFrame(whole, crs=frames[0].crs)


def without_duplicates(
    landslides: gpd.GeoDataFrame, pairs: pd.DataFrame, progress: Progress = SILENT
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """Keep an outline before a point, and else the earlier row; it takes over what only the other records.

    Also return the positions of each `dropped` row and of the one `kept` for it.
    """
    rows = np.arange(len(landslides))
    keeper = _keepers((landslides.area == 0).to_numpy(), pairs)
    dropped = rows[keeper != rows]
    whole = landslides.copy()
    for field in progress.each(landslides.columns.drop("geometry")):
        values = landslides[field]
        filled = (values.notna() & ~values.isin([""])).to_numpy()
        givers = dropped[filled[dropped]]
        takers, first = np.unique(keeper[givers], return_index=True)
        source = rows.copy()
        source[takers] = np.where(filled[takers], takers, givers[first])
        merged = values.array.take(source)
        if field.casefold() in SEPARATORS:
            for giver in givers:
                progress.check()
                both = {field: merged[keeper[giver]]}, {field: values.array[giver]}
                merged[keeper[giver]] = merged_values(both)[field]
        whole[field] = pd.Series(merged, whole.index, values.dtype)
    return whole[keeper == rows], pd.DataFrame({"dropped": dropped, "kept": keeper[dropped]})


def _keepers(is_point: np.ndarray, pairs: pd.DataFrame) -> np.ndarray:
    """The row that stands for each row: itself, unless it is a duplicate."""
    duplicates = pairs[pairs["duplicate"]].sort_values("shared", ascending=False, kind="stable")
    keeper = np.arange(len(is_point))
    rank = keeper + is_point * len(is_point)
    a, b = duplicates[["larger", "smaller"]].to_numpy(int).T
    kept, dropped = np.where(rank[a] < rank[b], (a, b), (b, a))
    dropped, closest = np.unique(dropped, return_index=True)
    keeper[dropped] = kept[closest]
    while (keeper[keeper] != keeper).any():
        keeper = keeper[keeper]
    return keeper
