"""The terrain step: every factor that the DEM gives, each as an item of its own."""

import operator
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.figures.palette import BLUE
from engine.grid import Grid
from engine.io.raster import read_whole
from engine.io.raster_writer import RasterWriter
from engine.parallel import in_threads
from engine.progress import Progress
from engine.project import Category, Draft, Item, Layer, Need, Project, Style
from engine.terrain.catalogue import CONTEXT, FACTORS, SCALES, WINDOWS, window_radii
from engine.text import listed, quantity
from engine.workflow.settings import Settings, setting
from engine.workflow.step import Run, Step

if TYPE_CHECKING:
    from engine.terrain.factors import Piece

FILE = "factor.tif"
SAMPLE_CELLS = 100_000

EXACT = ("elevation", "slope", "aspect")
FIXED_RANGES = {"aspect": (0.0, 360.0), "northness": (-1.0, 1.0), "eastness": (-1.0, 1.0)}
SIGNED = ("plan_curvature", "profile_curvature", "curvature", *(f"position_{scale}" for scale in SCALES))
LOGARITHMIC = ("catchment_area", "spi")
RAMPS = {
    **dict.fromkeys((*SIGNED, "northness", "eastness"), "RdBu_r"),
    **dict.fromkeys(("slope", *(f"mean_slope_{scale}" for scale in SCALES)), "YlOrBr"),
    **dict.fromkeys((*LOGARITHMIC, "twi"), "YlGnBu"),
    "elevation": "gist_earth",
    "aspect": "twilight",
}


def _window(scale: int, spans: str) -> float:
    return setting(
        WINDOWS[scale],
        f"{SCALES[scale].capitalize()} window",
        f"The width of the square in which position, relief and mean slope are measured: about {spans}.",
        low=1,
        high=20_000,
        unit="m",
        expert=True,
    )


class TerrainSettings(Settings):
    stream_area: float | None = setting(
        None,
        "Streams start at",
        "The catchment that makes a stream; smaller values draw more streams. Automatic is 0.25 km², "
        "more on coarse cells and less on a small DEM.",
        low=0.0001,
        high=10_000,
        unit="km²",
        expert=True,
    )
    small_window: float = _window(0, "the size of a landslide's source")
    medium_window: float = _window(1, "the length of a hillside")
    large_window: float = _window(2, "the width of a valley")

    @property
    def windows(self) -> tuple[float, float, float]:
        return self.small_window, self.medium_window, self.large_window


def inputs(project: Project, settings: TerrainSettings) -> dict[str, Need]:
    return {"dem": Need(kinds=("dem",))}


def measure_terrain(run: Run[TerrainSettings]) -> None:
    settings, grid, windows = run.settings, run.grid, run.settings.windows
    widths = [(2 * radius + 1) * grid.cell for radius in window_radii(windows, grid.cell)]
    if any(abs(used - wanted) > grid.cell for used, wanted in zip(widths, windows, strict=True)):
        run.progress.notice(f"To suit cells of {grid.cell:.4g} m, the windows are {_listed(widths)} m wide.")
    dem = read_whole(run.path("dem"), run.progress.quiet())
    pieces = terrain_pieces(dem, grid.cell, settings, run.progress)
    drafts = {name: run.result("factor", name) for name in FACTORS}
    drafts["streams"] = run.result("streams", "streams")
    samples: dict[str, list[np.ndarray]] = {name: [] for name in FACTORS}
    stride = run.item("dem").summary["cells"] // SAMPLE_CELLS + 1

    with ExitStack() as files:
        writers = {
            name: files.enter_context(factor_writer(draft.path(FILE), grid, name))
            for name, draft in drafts.items()
        }
        for piece in pieces:
            sampled = np.divmod(
                np.flatnonzero(~np.isnan(dem[piece.block]))[::stride], dem[piece.block].shape[1]
            )
            for name, sample in samples.items():
                sample.append(piece.layers[name][sampled])
            writes = [
                partial(writers[name].write, values, piece.block) for name, values in piece.layers.items()
            ]
            list(in_threads(operator.call, writes))

    for name, sample in samples.items():
        _describe_factor(drafts[name], name, np.concatenate(sample))
    streams = drafts["streams"]
    style = Style(kind="classes", classes=(Category(value=1, label="Stream", colour=BLUE),))
    streams.layers = [Layer(file=FILE, style=style)]
    streams.verdict = f"Streams start where {piece.stream_area / 1e6:.3g} km² of ground drain to one cell."
    for draft in drafts.values():
        draft.summary |= {"stream_area_km2": piece.stream_area / 1e6, "windows_m": widths}


def terrain_pieces(
    dem: np.ndarray, cell: float, settings: TerrainSettings, progress: Progress
) -> "Iterator[Piece]":
    from engine.terrain.factors import terrain_factors  # loads numba

    return terrain_factors(
        dem, cell, settings.windows, settings.stream_area and settings.stream_area * 1e6, progress
    )


def factor_writer(path: Path, grid: Grid, name: str) -> RasterWriter:
    if name == "streams":
        return RasterWriter(path, grid, "uint8")
    # Digits that no DEM can vouch for would double the size of a project.
    bits = None if name in EXACT else 7 if name in CONTEXT else 10
    return RasterWriter(path, grid, bits=bits)


def _describe_factor(draft: Draft, name: str, sample: np.ndarray) -> None:
    label, unit, meaning = FACTORS[name]
    sample = sample[~np.isnan(sample)]
    low, median, high = map(float, np.percentile(sample, (2, 50, 98))) if len(sample) else (0.0, 0.0, 0.0)
    draft.verdict = meaning
    draft.numbers = [
        ("Median", quantity(median, unit)),
        ("96% of cells lie from", f"{quantity(low, unit)} to {quantity(high, unit)}"),
    ]
    draft.summary = {"label": label, "unit": unit, "median": median}
    if name in SIGNED:
        low, high = -max(-low, high), max(-low, high)
    low, high = FIXED_RANGES.get(name, (low, high))
    if name in LOGARITHMIC:
        low = max(low, high / 1e4)
    ramp = RAMPS.get(name, "viridis")
    style = Style(kind="ramp", ramp=ramp, low=low, high=high, unit=unit, logarithmic=name in LOGARITHMIC)
    draft.layers = [Layer(file=FILE, style=style, opacity=0.7)]


def _listed(widths: list[float]) -> str:
    return listed([f"{width:,.0f}" for width in widths])


def method(project: Project, item: Item) -> str:
    return (
        f"Slope, aspect and curvature were derived from the DEM's {project.grid.cell:.4g} m cells after "
        "Zevenbergen and Thorne (1987), and ruggedness after Riley et al. (1999). Depressions were filled and "
        "water was shared among all lower neighbours with an exponent of 1.1 (Freeman 1991), which gives the "
        "catchment area and the wetness and stream power indices. Streams follow the steepest descent from "
        f"where {item.summary['stream_area_km2']:.3g} km² drain to one cell. Position, relief, relative height "
        f"and mean slope were measured in square windows {_listed(item.summary['windows_m'])} m wide."
    )


STEP = Step(
    "terrain",
    "Terrain factors",
    "Derives slope, aspect, curvature, wetness, streams and each cell's place in the landscape from the DEM. "
    "These are the ground conditions that a model learns from.",
    "terrain",
    TerrainSettings,
    inputs,
    measure_terrain,
    method=method,
    references=(
        "Freeman, T. G. (1991). Calculating catchment area with divergent flow based on a regular grid. "
        "Computers & Geosciences 17, 413–422.",
        "Riley, S. J., DeGloria, S. D. and Elliot, R. (1999). A terrain ruggedness index that quantifies "
        "topographic heterogeneity. Intermountain Journal of Sciences 5, 23–27.",
        "Zevenbergen, L. W. and Thorne, C. R. (1987). Quantitative analysis of land surface topography. "
        "Earth Surface Processes and Landforms 12, 47–56.",
    ),
)
