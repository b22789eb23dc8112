"""Split a whole inventory into sources and runouts."""

from __future__ import annotations

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.inventory import ID
from engine.inventory.cleaning import keep_clear_of
from engine.inventory.movements import NO_KIND
from engine.parallel import in_threads
from engine.progress import SILENT, Progress
from engine.separation import measures, parts
from engine.separation.examples import ShareFit, fit_share_model, match_mapped, owners, require_both_classes
from engine.separation.measures import CLEAR, DOUBTFUL, UNKNOWN
from engine.separation.meshing import LandslideMeshes, build_meshes
from engine.separation.methods import DEFAULT, LEARNED
from engine.separation.share import Kinds, ShareModel, read_cues
from engine.terrain.dem_reader import DemReader, batches, spatial_order
from engine.text import listed_ids, tr
from engine.text.phrases import separation as phrases

SOURCE, RUNOUT = "source", "runout"
MAPPED, CORRECTED, UNSPLIT = "mapped", "corrected", "not split"
PROPOSALS = 20
TRUST = {CLEAR: 1.0, DOUBTFUL: 0.5, UNKNOWN: 0.0}
DECIMALS = {"confidence": 2, "source_m2": 2}


@dataclass(frozen=True)
class Separation:
    parts: gpd.GeoDataFrame
    """A row for each source and each runout, with the inventory's fields and the landslide's measures."""
    landslides: pd.DataFrame
    """The measures alone, a row for each landslide."""
    channels: gpd.GeoDataFrame
    fit: ShareFit
    to_check: list[int]
    """Ids of the landslides to look at next, the most useful first."""


def polygons_of(inventory: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    if inventory.empty:
        raise InputError(
            tr("The inventory has no landslides yet."), tr("Draw some landslides first."), field="inventory"
        )
    polygons = inventory[shapely.area(inventory.geometry.to_numpy()) > 0]
    if polygons.empty:
        raise InputError(
            tr("The inventory has only points, and a point cannot be split into source and runout."),
            tr(
                "Import the landslides as outlines, or continue without this step: a model can train on "
                "points."
            ),
        )
    return polygons


def known_sources(
    polygons: gpd.GeoDataFrame,
    mapped: np.ndarray | None,
    corrections: gpd.GeoDataFrame | None,
    progress: Progress = SILENT,
) -> tuple[np.ndarray, np.ndarray]:
    """Each landslide's known source or None, and which of those are corrections. The latest one counts."""
    outlines = polygons.geometry.to_numpy()
    known = np.full(len(outlines), None) if mapped is None else match_mapped(outlines, mapped, progress)
    any_mapped, corrected = not shapely.is_missing(known).all(), np.zeros(len(outlines), bool)
    if corrections is not None:
        drawn = corrections.geometry.to_numpy()
        owner = owners(outlines, drawn, pd.Index(polygons[ID]).get_indexer(corrections[ID]))
        for number, source in zip(owner[owner >= 0], drawn[owner >= 0], strict=True):
            known[number], corrected[number] = source, True
        if strays := corrections[ID][owner < 0].nunique():
            progress.notice(phrases.STRAY_CORRECTIONS(count=strays))
    if any_mapped:
        require_both_classes(outlines, known)
    return known, corrected


def separate(
    inventory: gpd.GeoDataFrame,
    ground: DemReader,
    mapped: np.ndarray | None = None,
    corrections: gpd.GeoDataFrame | None = None,
    slider: float = 0,
    learn: bool = True,
    progress: Progress = SILENT,
    kinds: Kinds = NO_KIND,
) -> Separation:
    """Split every polygon. A point stays as it is, as its own source."""
    polygons = polygons_of(inventory)
    outlines = polygons.geometry.to_numpy()
    kinds = np.broadcast_to(kinds, len(inventory))[inventory[ID].isin(polygons[ID])]
    known, corrected = known_sources(polygons, mapped, corrections, progress)
    given = ~shapely.is_missing(known)
    learning = 0.9 * min(given.sum(), 1000) / (min(given.sum(), 1000) + len(outlines) / 2)
    fit = ShareFit(ShareModel())
    if learn and given.any():
        fit = fit_share_model(
            outlines, known, ground, progress.part(0, learning, tr("Learning from examples")), kinds
        )

    def work(group: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        table, cues = split_meshes(
            build_meshes(outlines[group], ground), known[group], fit.model, slider, kinds[group]
        )
        return table.set_index(group), cues

    splitting = progress.part(learning, 0.97, tr("Splitting landslides"))
    tables, cue_rows = zip(*in_threads(work, batches(outlines, ground.grid), splitting), strict=True)
    table = pd.concat(tables)
    cues, table = np.concatenate(cue_rows)[np.argsort(table.index)], table.sort_index()
    table["split_by"] = np.select(
        [corrected, given, table["direction"] == UNKNOWN],
        [CORRECTED, MAPPED, UNSPLIT],
        LEARNED if fit.uses_learned else DEFAULT,
    )
    table.index = pd.Index(polygons[ID])
    order = spatial_order(outlines)
    to_check = _proposals(table.iloc[order], cues[order], fit.model)
    _report(table, len(inventory) - len(polygons), progress)

    table = table.reindex(pd.Index(inventory[ID]))
    points = table["split_by"].isna().to_numpy()
    table.loc[points, SOURCE] = inventory.geometry.to_numpy()[points]
    table.loc[points, "split_by"] = UNSPLIT
    table["heads"] = table["heads"].fillna(1).astype(int)
    landslides = table.drop(columns=[SOURCE, RUNOUT, "channel"])
    landslides = landslides.round(dict.fromkeys(landslides.columns, 1) | DECIMALS)
    confined = table["channel"].notna()
    channels = gpd.GeoDataFrame(
        landslides.loc[confined, ["channel_m"]].reset_index(),
        geometry=table["channel"][confined].to_numpy(),
        crs=inventory.crs,
    )
    return Separation(
        _as_parts(inventory, landslides, table, progress),
        landslides.reset_index(),
        channels,
        fit,
        to_check,
    )


def split_meshes(
    meshes: LandslideMeshes, known: np.ndarray, model: ShareModel, slider: float = 0, kinds: Kinds = NO_KIND
) -> tuple[pd.DataFrame, np.ndarray]:
    """The parts and measures of meshed landslides, and their cues."""
    cues, direction = read_cues(meshes.profiles, meshes.heads), measures.directions(meshes)
    given = ~shapely.is_missing(known)
    # Where up cannot be told from down, any cut would be a guess: the landslide stays whole.
    sources, runouts = np.full(len(known), parts.EMPTY), np.full(len(known), parts.EMPTY)
    automatic = np.flatnonzero(~given & (direction != UNKNOWN))
    sources[automatic], runouts[automatic] = parts.cut(meshes, model.shares(cues, slider, kinds), automatic)
    inside, outside = parts.tile(meshes.outlines[given], known[given])
    runouts[given], sources[given] = parts.hand_over_specks(outside, inside)
    whole = shapely.is_empty(sources) | (shapely.area(runouts) < 1e-6 * shapely.area(sources))
    sources[whole], runouts[whole] = parts.polygons_only(meshes.outlines[whole]), parts.EMPTY

    sizes = measures.dimensions(meshes, shapely.area(sources))
    confined = measures.channel_stations(meshes, sizes["source_pct"] / 100)
    trust = np.array([TRUST[name] for name in direction])
    table = {
        SOURCE: sources,
        RUNOUT: runouts,
        "channel": measures.channel_lines(meshes, confined),
        "confidence": np.where(given, 1.0, trust * model.likely_overlap(cues, kinds)),
        "direction": direction,
        "heads": np.where(direction == UNKNOWN, 1, meshes.heads),
        **sizes,
        "channel_m": (meshes.profiles.length * confined).sum(axis=1),
    }
    return pd.DataFrame(table), cues


def _proposals(table: pd.DataFrame, cues: np.ndarray, model: ShareModel) -> list[int]:
    """By turns, the landslides that would teach most and the largest whose direction is in doubt."""
    open_ = ~table["split_by"].isin([MAPPED, CORRECTED]).to_numpy()
    clear = open_ & (table["direction"] == CLEAR).to_numpy()
    area = 100 * table["source_m2"] / table["source_pct"]
    # The smallest outlines of an inventory are often a few pixels, in which nobody can see a source.
    clear &= (area >= area[clear].quantile(0.25)).to_numpy() | (clear.sum() <= PROPOSALS)
    informative = table.index[clear][model.most_informative(cues[clear], PROPOSALS)]
    doubtful = area[open_ & (table["direction"] != CLEAR).to_numpy()].nlargest(PROPOSALS).index
    turns = np.concatenate([np.arange(len(informative)), 3 * np.arange(len(doubtful)) + 2.5])
    return [int(number) for number in np.concatenate([informative, doubtful])[np.argsort(turns)][:PROPOSALS]]


def _report(table: pd.DataFrame, points: int, progress: Progress) -> None:
    whole = table["split_by"] == UNSPLIT
    doubtful = (table["direction"] == DOUBTFUL) & table["split_by"].isin([DEFAULT, LEARNED])
    for notice, chosen in ((phrases.DIRECTION_UNKNOWN, whole), (phrases.DIRECTION_DOUBTFUL, doubtful)):
        if chosen.any():
            progress.notice(notice(count=chosen.sum(), ids=listed_ids(table.index[chosen])))
    if points:
        progress.notice(phrases.POINTS(count=points))


def _as_parts(
    inventory: gpd.GeoDataFrame, landslides: pd.DataFrame, shapes: pd.DataFrame, progress: Progress
) -> gpd.GeoDataFrame:
    inventory, renamed = keep_clear_of(inventory, ["part", *landslides.columns])
    for old, new in renamed.items():
        progress.notice(phrases.FIELD_RENAMED(old=old, new=new))
    fields = pd.DataFrame(inventory.drop(columns="geometry")).reset_index(drop=True)
    fields = fields.assign(part=SOURCE).join(landslides.reset_index(drop=True))
    geometry = shapes[[SOURCE, RUNOUT]].to_numpy().ravel()
    geometry[pd.isna(geometry)] = parts.EMPTY
    rows = fields.iloc[np.repeat(np.arange(len(fields)), 2)].assign(part=[SOURCE, RUNOUT] * len(fields))
    kept = ~shapely.is_empty(geometry)
    return gpd.GeoDataFrame(rows[kept].reset_index(drop=True), geometry=geometry[kept], crs=inventory.crs)
