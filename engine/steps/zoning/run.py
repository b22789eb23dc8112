"""Cut the classes, generalise them, lay the exact shapes over them, and save."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.editing.overrides import read_overrides
from engine.errors import InputError
from engine.grid import Grid
from engine.io.raster_writer import write_raster
from engine.io.vector import write_vectors
from engine.maps.ground import read_landslides
from engine.parallel import side_by_side
from engine.progress import Progress
from engine.project import Category, Draft, Layer, Style
from engine.steps.zoning.breaks import first_values
from engine.steps.zoning.cells import ZonedCells, zoned_cells
from engine.steps.zoning.exact import OWN_FIELDS, exact_shapes
from engine.steps.zoning.settings import SchemeClass, ZoningSettings
from engine.steps.zoning.shapes import laid_over, landslide_shapes, patches
from engine.text import ENGLISH, speaking, tr
from engine.text.phrases import zoning as words
from engine.training.inputs import linked
from engine.workflow.kinds import ZONING
from engine.workflow.kinds.zoning import (
    REASONS_FILE,
    STABILITY_FILE,
    ZONING_CELLS_FILE,
    ZONING_FILE,
    ZoneClass,
    ZoningRecord,
)
from engine.workflow.step import Run
from engine.zoning.rules import EMPTY, LOWEST, PATCH_MM, Reason, automatic_scale, largest_scale

NOT_ASSESSED = SchemeClass(words.NOT_ASSESSED, 0, "#c9c9cf", words.NOT_ASSESSED_ADVICE)
LANDSLIDE = SchemeClass(words.LANDSLIDE, 0, "#7a1230", words.LANDSLIDE_ADVICE)


def make_zoning(run: Run[ZoningSettings]) -> None:
    project, settings, progress, grid = run.project, run.settings, run.progress, run.grid
    source, scheme, scale = run.item("susceptibility"), settings.scheme, _scale(settings, grid)
    every_class = NOT_ASSESSED, *scheme, LANDSLIDE
    overrides, worst = read_overrides(project, len(scheme)), len(scheme) + 1
    mapped = run.items("mapped") + linked(project, run.recipe.inputs, "learned")
    outlines = read_landslides(project, mapped, None, progress)[1]
    firsts, basis = first_values(project, source, outlines, [one.share for one in scheme], progress.quiet())

    def draw() -> tuple[ZonedCells, pd.DataFrame]:
        cells = zoned_cells(run, firsts, scale, progress.part(0, 0.45))
        return cells, patches(cells, grid, progress.part(0.45, 0.6, tr("Drawing the outlines")))

    drawn, slides = side_by_side(draw, lambda: landslide_shapes(outlines, grid, progress.quiet()))
    cells, table = drawn
    exact, listed = exact_shapes(run, cells, slides, overrides, worst)
    result = run.result(ZONING.name)
    table, sums = side_by_side(
        lambda: _save_polygons(result, table, exact, every_class, grid, progress.part(0.6, 1)),
        lambda: _save_cells(result, cells, len(every_class), grid, progress.quiet()),
    )
    result.layers = _layers(every_class, set(table["zone"]), has_stability=cells.stability is not None)
    areas = np.bincount(table["zone"], shapely.area(table["geometry"].to_numpy()), len(every_class))
    kept, ranked, level = sums
    result.record = ZoningRecord(
        map=source.name,
        reach=run.item("reach").name,
        classes=tuple(
            ZoneClass(
                zone=zone,
                label=one.label,
                colour=one.colour,
                advice=one.advice,
                area_km2=areas[zone] / 1e6,
                area_share=areas[zone] / areas.sum(),
                promised_share=one.share / 100 if one.share and basis != "map-zones" else None,
                stability=kept[zone] / ranked[zone] if ranked[zone] else None,
            )
            for zone, one in enumerate(every_class)
        ),
        basis=basis,
        unit=settings.unit,
        scale=scale,
        smallest_patch_m2=(PATCH_MM * scale / 1000) ** 2,
        polygons=int((table["zone"] != worst).sum()),
        level_km2=level[LOWEST] * grid.cell**2 / 1e6,
        resamples=cells.resamples,
        stability=kept.sum() / ranked.sum() if ranked.any() else None,
        overrides=listed,
    )


def _scale(settings: ZoningSettings, grid: Grid) -> int:
    if settings.scale and settings.scale < (largest := largest_scale(grid.cell)):
        raise InputError(
            tr(
                "Cells of {cell:.3g} m are too coarse for a scale of 1:{scale:,}.",
                cell=grid.cell,
                scale=settings.scale,
            ),
            tr("Choose 1:{scale:,} or a smaller scale, or start from a finer DEM.", scale=largest),
            field="scale",
        )
    return settings.scale or automatic_scale(grid.cell)


def _save_polygons(
    result: Draft,
    table: pd.DataFrame,
    exact: list[pd.DataFrame],
    classes: tuple[SchemeClass, ...],
    grid: Grid,
    progress: Progress,
) -> pd.DataFrame:
    landslides, *decided = exact
    table = laid_over(table, landslides, progress.part(0, 0.7, tr("Drawing the outlines")))
    for top in decided:
        table = laid_over(table, top, progress.quiet())
    with speaking(ENGLISH):  # Programs read these values.
        labels = table["zone"].map({zone: str(one.label) for zone, one in enumerate(classes)})
    others = [name for name in table.columns if name not in OWN_FIELDS]
    features = gpd.GeoDataFrame(
        table.assign(label=labels)[[*OWN_FIELDS, *others]], geometry="geometry", crs=grid.crs
    )
    write_vectors(
        result.path(ZONING_FILE),
        features.sort_values("zone", kind="stable").reset_index(drop=True),
        progress.part(0.7, 1, tr("Saving the zoning")),
        geometry_type="MultiPolygon",
        promote_to_multi=True,
    )
    return table


def _save_cells(result: Draft, cells: ZonedCells, zones: int, grid: Grid, progress: Progress) -> np.ndarray:
    """Returns for each zone: the sum of the shares kept, the cells of slopes that have one, and level cells."""
    layers = {ZONING_CELLS_FILE: cells.zones, REASONS_FILE: cells.reasons, STABILITY_FILE: cells.stability}
    for file, values in layers.items():
        if values is not None:
            write_raster(
                result.path(file), grid, values, "uint8", overviews=file != REASONS_FILE, progress=progress
            )
    sums = np.zeros((3, zones))
    for block in progress.each(grid.blocks(32)):
        is_level = cells.reasons[block] == Reason.LEVEL
        for zone in range(zones):
            own = cells.zones[block] == zone
            sums[2, zone] += np.count_nonzero(own & is_level)
            if cells.stability is not None:
                own &= (cells.stability[block] != EMPTY) & ~is_level
                sums[:2, zone] += (
                    (cells.stability[block] * own).sum(dtype=np.uint32) / 100,
                    np.count_nonzero(own),
                )
    return sums


def _layers(classes: tuple[SchemeClass, ...], present: set[int], *, has_stability: bool) -> list[Layer]:
    categories = tuple(
        Category(value=zone, label=one.label, colour=one.colour)
        for zone, one in reversed(list(enumerate(classes)))
        if zone in present or one.share
    )
    stability = Style(kind="ramp", ramp="viridis", high=100, unit="%")
    return [
        Layer(file=ZONING_FILE, style=Style(kind="shapes", field="zone", classes=categories, fill=0.75)),
        Layer(
            file=ZONING_CELLS_FILE,
            title=words.CELLS,
            style=Style(kind="classes", classes=categories),
            opacity=0.75,
        ),
        *[Layer(file=STABILITY_FILE, title=words.STABILITY, style=stability, opacity=0.75)] * has_stability,
    ]
