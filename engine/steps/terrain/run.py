"""Derive the factors block by block, and write each as an item of its own."""

import operator
from contextlib import ExitStack
from functools import partial

import numpy as np

from engine.io.raster import read_whole
from engine.parallel import in_threads
from engine.project import Layer
from engine.steps.terrain.record import TerrainFactorRecord
from engine.steps.terrain.styles import STREAMS_STYLE, factor_style
from engine.terrain.catalogue import FACTORS, window_radii
from engine.text.phrases.terrain import WINDOWS_FITTED
from engine.training.terrain import factor_writer, terrain_blocks
from engine.training.terrain_settings import TerrainSettings
from engine.workflow.kinds.terrain import DEM, FACTOR, STREAMS, StreamsRecord
from engine.workflow.step import Run

FILE = "factor.tif"
SAMPLE_CELLS = 100_000


def measure_terrain(run: Run[TerrainSettings]) -> None:
    settings, grid, windows = run.settings, run.grid, run.settings.windows
    widths = small, medium, large = tuple((2 * r + 1) * grid.cell for r in window_radii(windows, grid.cell))
    if any(abs(used - wanted) > grid.cell for used, wanted in zip(widths, windows, strict=True)):
        run.progress.notice(WINDOWS_FITTED(cell=grid.cell, small=small, medium=medium, large=large))
    dem = read_whole(run.path("dem"), run.progress.quiet())
    drafts = {name: run.result(FACTOR.name, name) for name in FACTORS}
    drafts["streams"] = run.result(STREAMS.name, "streams")
    samples: dict[str, list[np.ndarray]] = {name: [] for name in FACTORS}
    stride = DEM.read(run.item("dem")).cells // SAMPLE_CELLS + 1

    with ExitStack() as files:
        writers = {
            name: files.enter_context(factor_writer(draft.path(FILE), grid, name))
            for name, draft in drafts.items()
        }
        for found in terrain_blocks(dem, grid, settings, run.progress):
            heights = dem[found.block]
            sampled = np.divmod(np.flatnonzero(~np.isnan(heights))[::stride], heights.shape[1])
            for name, sample in samples.items():
                sample.append(found.layers[name][sampled])
            writes = [
                partial(writers[name].write, values, found.block) for name, values in found.layers.items()
            ]
            list(in_threads(operator.call, writes))

    stream_area_km2 = found.stream_area / 1e6
    for name, sample in samples.items():
        low, median, high = _percentiles(np.concatenate(sample))
        drafts[name].layers = [Layer(file=FILE, style=factor_style(name, low, high), opacity=0.7)]
        drafts[name].record = TerrainFactorRecord(
            unit=FACTORS[name].unit,
            median=median,
            usual_range=(low, high),
            stream_area_km2=stream_area_km2,
            windows_m=widths,
        )
    drafts["streams"].layers = [Layer(file=FILE, style=STREAMS_STYLE)]
    drafts["streams"].record = StreamsRecord(stream_area_km2=stream_area_km2, windows_m=widths)


def _percentiles(sample: np.ndarray) -> list[float]:
    sample = sample[~np.isnan(sample)]
    return np.percentile(sample, (2, 50, 98)).tolist() if len(sample) else [0.0, 0.0, 0.0]
