"""Split the inventory and save its parts."""

from dataclasses import asdict

import numpy as np

from engine.inventory import ID
from engine.inventory.movements import MOVEMENTS, NO_KIND
from engine.io.vector import read_vectors, write_vectors
from engine.separation.measures import DOUBTFUL, UNKNOWN
from engine.separation.split import CORRECTED, MAPPED, RUNOUT, Separation, separate
from engine.steps.separate.layers import CHANNELS_LAYER, PARTS_LAYER
from engine.steps.separate.settings import SeparateSettings
from engine.text import tr
from engine.workflow.dem import dem_reader
from engine.workflow.given_sources import read_examples
from engine.workflow.kinds.separation import PARTS, KindSplit, PartsRecord, SplitAccuracy
from engine.workflow.movements import read_movements
from engine.workflow.step import Run


def split_inventory(run: Run[SeparateSettings]) -> None:
    inventory = read_vectors(run.path("inventory"), progress=run.progress)
    kinds = read_movements(run.project, run.item("inventory").name)[inventory[ID]].to_numpy()
    found = separate(
        inventory,
        dem_reader(run.project),
        *read_examples(run.project, run.item("inventory").name, run.progress),
        slider=run.settings.source_size,
        learn=run.settings.learn,
        progress=run.progress.part(0, 0.9),
        kinds=kinds,
    )
    result = run.result(PARTS.name)
    shape = "MultiPolygon" if (inventory.area > 0).all() else "Unknown"
    saving = run.progress.part(0.9, 1, tr("Saving the parts"))
    write_vectors(result.path(PARTS_LAYER.file), found.parts, saving, geometry_type=shape)
    result.layers = [PARTS_LAYER]
    if len(found.channels):
        write_vectors(result.path(CHANNELS_LAYER.file), found.channels, saving.quiet())
        result.layers.append(CHANNELS_LAYER)
    result.record = _record(found, _by_movement(found, inventory.area.to_numpy(), kinds))


def _by_movement(found: Separation, areas: np.ndarray, kinds: np.ndarray) -> tuple[KindSplit, ...]:
    sources, splits = found.landslides["source_m2"].to_numpy(), []
    for kind in (*MOVEMENTS, None):
        if (own := (kinds == (kind or NO_KIND)) & (areas > 0)).any():
            share = float(sources[own].sum() / areas[own].sum())
            splits.append(KindSplit(movement=kind, count=int(own.sum()), source_share=share))
    has_kinds = any(split.movement for split in splits)
    return tuple(sorted(splits, key=lambda split: -split.count)) if has_kinds else ()


def _record(found: Separation, by_movement: tuple[KindSplit, ...]) -> PartsRecord:
    landslides, fit = found.landslides, found.fit
    source, whole = float(landslides["source_m2"].sum()), float(found.parts.area.sum())
    return PartsRecord(
        count=len(landslides),
        split=int((found.parts["part"] == RUNOUT).sum()),
        several_heads=int((landslides["heads"] > 1).sum()),
        doubtful=int((landslides["direction"] == DOUBTFUL).sum()),
        unknown=int((landslides["direction"] == UNKNOWN).sum()),
        mapped=int((landslides["split_by"] == MAPPED).sum()),
        corrected=int((landslides["split_by"] == CORRECTED).sum()),
        source_km2=source / 1e6,
        runout_km2=max(whole - source, 0) / 1e6,
        source_share=source / whole,
        examples=fit.examples,
        uses_learned=fit.uses_learned,
        share_weights=fit.model.weights.tolist(),
        default_accuracy=SplitAccuracy(**asdict(fit.rule)) if fit.rule else None,
        learned_accuracy=SplitAccuracy(**asdict(fit.learned)) if fit.learned else None,
        to_check=tuple(found.to_check),
        in_channel=len(found.channels),
        by_movement=by_movement,
    )
