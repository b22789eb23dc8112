"""Stack inventories, filter their rows, and keep each landslide once."""

import geopandas as gpd
import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.imports.landslides import store_inventory
from engine.imports.photo_store import carry_photos
from engine.inventory import ID
from engine.inventory.combining import id_offsets, stacked, without_duplicates
from engine.inventory.pairs import find_pairs
from engine.io.row_filter import filter_rows
from engine.io.vector import read_vectors
from engine.steps.combine.record import DUPLICATES_COLUMNS, DUPLICATES_FILE, CombinationRecord
from engine.steps.combine.settings import CombineSettings
from engine.text import listed, quoted, tr
from engine.workflow.kinds import INVENTORY
from engine.workflow.step import Run


def combine_inventories(run: Run[CombineSettings]) -> None:
    settings, items = run.settings, [run.item(key) for key in run.recipe.inputs]
    if len(items) == 1 and not settings.where:
        raise InputError(
            tr("There is nothing to combine '{name}' with.", name=items[0].name),
            tr("Choose two or more inventories, or give a row filter."),
            field="inventories",
        )
    reading = run.progress.part(0, 0.3)
    frames = {
        item.name: read_vectors(run.project.path(item), progress=reading) for item in reading.each(items)
    }
    landslides = whole = stacked(frames)
    if settings.where:
        landslides = filter_rows(whole, settings.where, listed(quoted(frames)))
    matching, duplicates = len(landslides), pd.DataFrame(columns=DUPLICATES_COLUMNS)
    if len(items) > 1:
        single, duplicates = _find_duplicates(run, frames, landslides)
        landslides = single if settings.join_duplicates else landslides
    result = run.result(INVENTORY.name)
    sizes = store_inventory(result, landslides, run.progress.part(0.8, 1, tr("Saving the inventory")))
    carry_photos(landslides, [run.project.path(item).parent for item in items], result.folder)
    if len(duplicates):
        duplicates.to_csv(result.path(DUPLICATES_FILE), index=False)
    result.record = CombinationRecord(
        **sizes.model_dump(),
        inventories=tuple(frames),
        id_offsets=id_offsets(frames),
        duplicates=len(duplicates),
        same_numbers=int((duplicates["landslide_id"] == duplicates["kept_id"]).sum()),
        counts={name: len(frame) for name, frame in frames.items()},
        filtered_out=len(whole) - matching if settings.where else None,
    )
    # A filtered inventory is as likely to be for a test as for training.
    result.supersedes = () if settings.where else tuple(frames)


def _find_duplicates(
    run: Run[CombineSettings], frames: dict[str, gpd.GeoDataFrame], landslides: gpd.GeoDataFrame
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """The landslides without duplicates, and where each duplicate and its twin came from."""
    settings, project, rows = run.settings, run.project, landslides.index
    dating = run.progress.quiet().each(frames.items())
    years = np.concatenate([settings.years(project, project[name], frame) for name, frame in dating])[rows]
    origins = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames.values()])[rows]
    own_ids = np.concatenate([frame[ID] for frame in frames.values()])[rows]
    comparing = run.progress.part(0.3, 0.75, tr("Finding duplicates"))
    pairs = find_pairs(landslides.geometry.to_numpy(), years, settings.likeness(), comparing, origins)
    single, joined = without_duplicates(landslides, pairs, run.progress.part(0.75, 0.8))
    names, dropped, kept = np.array(list(frames), object), joined["dropped"], joined["kept"]
    columns = names[origins[dropped]], own_ids[dropped], names[origins[kept]], own_ids[kept]
    return single, pd.DataFrame(dict(zip(DUPLICATES_COLUMNS, columns, strict=True)))
