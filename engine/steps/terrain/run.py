"""Route the water, and make each factor an item of its own."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from engine.io.derived import DerivedTerrain
from engine.io.raster import Raster
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Layer
from engine.steps.terrain.record import TerrainFactorRecord
from engine.steps.terrain.styles import STREAMS_STYLE, factor_style
from engine.terrain.catalogue import FACTORS, ROUTED, sources_of, window_radii
from engine.text import tr
from engine.text.phrases.terrain import WINDOWS_FITTED
from engine.training.terrain import write_terrain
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
    drafts = {name: run.result(FACTOR.name, name) for name in FACTORS}
    drafts["streams"] = run.result(STREAMS.name, "streams")
    paths = {name: draft.path(FILE) for name, draft in drafts.items()}
    stream_area, terrain = write_terrain(run.project, settings, paths, run.progress.part(0, 0.85))

    stream_area_km2, measuring = stream_area / 1e6, run.progress.part(0.85, 1, tr("Measuring the terrain"))
    for name, sample in _samples(terrain, paths, DEM.read(run.item("dem")).cells, measuring).items():
        low, median, high = _percentiles(sample)
        read = {
            path.parent.name
            for source, path in terrain.sources
            if source != "dem" and source in sources_of(name)
        }
        drafts[name].reads = tuple(read - {drafts[name].folder.name})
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


def _samples(
    terrain: DerivedTerrain, paths: Mapping[str, Path], cells: int, progress: Progress
) -> dict[str, np.ndarray]:
    """Each factor at an even lattice of cells."""
    step, grid = math.isqrt(cells // SAMPLE_CELLS) or 1, terrain.grid
    shape = math.ceil(grid.height / step), math.ceil(grid.width / step)
    derived = [name for name in FACTORS if name not in ROUTED]
    samples = dict(zip(derived, terrain.read(derived, shape=shape, progress=progress), strict=True))

    def thinned(name: str) -> np.ndarray:
        with Raster(paths[name]) as raster:
            return raster.read(shape=shape)

    kept = [name for name in FACTORS if name in ROUTED]
    return samples | dict(zip(kept, in_threads(thinned, kept, progress.quiet()), strict=True))


def _percentiles(sample: np.ndarray) -> list[float]:
    sample = sample[~np.isnan(sample)]
    return np.percentile(sample, (2, 50, 98)).tolist() if len(sample) else [0.0, 0.0, 0.0]
