from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from engine.errors import InputError
from engine.inventory import ID
from engine.io.raster import read_whole
from engine.io.raster_writer import RasterWriter
from engine.io.vector import read_vectors
from engine.project import Draft
from engine.rasterise import marked
from engine.reach.calibration import FEWEST_FLOWS, calibrate, fit_of, mapped_flows
from engine.reach.rule import DEFAULT_RULE, GRADES, SOURCE_ZONE, Rule
from engine.reach.sources import cells_under, most_susceptible
from engine.reach.spreading import Hillsides
from engine.steps.reach.results import HELD_OUT_FILE, LAYERS, cautions, numbers, verdict
from engine.steps.reach.settings import ReachSettings
from engine.workflow.step import Run


def map_reach(run: Run[ReachSettings]) -> None:
    progress, result = run.progress, run.result("reach")
    if run.items("parts"):
        parts = read_vectors(run.path("parts"), columns=[ID, "part"], progress=progress)
        mapped = parts[parts["part"] == "source"]
    else:
        parts, mapped = None, read_vectors(run.path("inventory"), columns=[], progress=progress)
    sources = _sources(run, mapped.geometry.to_numpy(), result.summary)
    hillsides = Hillsides(
        read_whole(run.path("dem"), progress.quiet()),
        run.grid.cell,
        progress.part(0.1, 0.3, "Routing debris"),
    )
    sources &= hillsides.valid
    if not sources.any():
        raise InputError(
            "No mapped source lies on the DEM.", "Choose an inventory of this area.", field="inventory"
        )
    rule = _choose_rule(run, parts, hillsides, result)
    grades = hillsides.graded(sources, rule, progress.part(0.55, 0.9, "Following the debris"))
    counts = np.zeros(SOURCE_ZONE + 1, int)
    with (
        RasterWriter(
            result.path(LAYERS[0].file), run.grid, "uint8", overviews=True, progress=progress
        ) as reach_file,
        RasterWriter(
            result.path(LAYERS[1].file), run.grid, "uint8", overviews=True, progress=progress
        ) as zones_file,
    ):
        for block in progress.part(0.9, 1, "Saving the reach").each(run.grid.blocks()):
            zones, valid = (
                np.where(sources[block], np.uint8(SOURCE_ZONE), grades[block]),
                hillsides.valid[block],
            )
            reach_file.write(np.where(valid, grades[block], np.uint8(255)), block)
            zones_file.write(np.where(valid, zones, np.uint8(255)), block)
            counts += np.bincount(zones[valid], minlength=len(counts))
    result.layers = list(LAYERS)
    result.summary |= rule._asdict() | {
        "from": run.settings.from_,
        "zone_km2": (counts * run.grid.cell**2 / 1e6).tolist(),
        "source_share": float(counts[SOURCE_ZONE] / counts.sum()),
        "runout_share": float(counts[1:SOURCE_ZONE].sum() / counts.sum()),
    }
    result.verdict, result.numbers = verdict(result.summary), numbers(result.summary)
    for caution in cautions(result.summary):
        progress.notice(caution)


def _sources(run: Run[ReachSettings], mapped: np.ndarray, summary: dict[str, Any]) -> np.ndarray:
    if run.settings.from_ == "parts":
        return cells_under(mapped, run.grid, run.progress.part(0, 0.1))
    susceptibility = read_whole(run.path("susceptibility"), run.progress.quiet())
    sources, summary["least_susceptibility"] = most_susceptible(
        susceptibility, run.settings.source_share / 100
    )
    x, y = shapely.get_coordinates(shapely.point_on_surface(mapped)).T
    on_map = marked(~np.isnan(susceptibility), run.grid, x, y).sum()
    summary["mapped_sources_held"] = float(marked(sources, run.grid, x, y).sum() / max(on_map, 1))
    return sources


def _choose_rule(
    run: Run[ReachSettings], parts: gpd.GeoDataFrame | None, hillsides: Hillsides, result: Draft
) -> Rule:
    settings, progress = run.settings, run.progress.part(0.3, 0.55, "Calibrating on mapped runouts")
    flows = [] if parts is None else mapped_flows(parts, run.grid, hillsides, progress.part(0, 0.1))
    stated = settings.model_dump(include=set(Rule._fields), exclude_none=True)
    unset = [name for name in ("angle", "spread") if name not in stated]
    result.summary |= {"flows": len(flows), "calibrated": [], "defaults": unset, "held_out": None}
    if len(flows) < FEWEST_FLOWS:
        return DEFAULT_RULE._replace(**stated)
    found = calibrate(flows, hillsides, settings.coverage / 100, **stated, progress=progress.part(0.1, 1))
    found.held_out.to_csv(result.path(HELD_OUT_FILE), index=False)
    grades = {grade: found.held_out[found.held_out["grade"] == grade] for grade in GRADES}
    result.summary |= {
        "calibrated": unset + ["length"] * (found.rule.length != settings.length),
        "defaults": [],
        "held_out": fit_of(grades[1]),
        "grades": [fit_of(tests) for tests in grades.values()],
        "halves": [
            rule._asdict() | {"flows": len(tests)} | fit_of(tests)
            for rule, (_, tests) in zip(found.halves, grades[1].groupby("half"), strict=True)
        ],
    }
    return found.rule
