"""Cut the classes, generalise them, lay the exact shapes over them, and save."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.editing.overrides import read_overrides
from engine.errors import InputError
from engine.grid import Grid
from engine.inventory.cleaning import keep_clear_of
from engine.io.outlines import outlines as trace_outlines
from engine.io.raster_writer import RasterWriter
from engine.io.vector import read_vectors, write_vectors
from engine.maps.ground import read_landslides
from engine.parallel import in_background
from engine.progress import Progress
from engine.project import Category, Draft, Layer, Style
from engine.rasterise import burn
from engine.steps.zoning.breaks import first_values
from engine.steps.zoning.cells import ZonedCells, read_codes, zoned_cells
from engine.steps.zoning.settings import SchemeClass, ZoningSettings
from engine.steps.zoning.shapes import laid_over, landslide_shapes, parcel_zones, patches
from engine.text import ENGLISH, speaking, tr
from engine.text.phrases import zoning as words
from engine.training.inputs import linked
from engine.workflow.kinds import ZONING
from engine.workflow.kinds.maps import LANDSLIDES_FILE
from engine.workflow.kinds.zoning import (
    REASONS_FILE,
    STABILITY_FILE,
    ZONING_CELLS_FILE,
    ZONING_FILE,
    Override,
    ZoneClass,
    ZoningRecord,
)
from engine.workflow.step import Run
from engine.zoning.cutting import without
from engine.zoning.reasons import REASON_VALUES
from engine.zoning.rules import EMPTY, LOWEST, PATCH_MM, Reason, automatic_scale, largest_scale

NOT_ASSESSED = SchemeClass(words.NOT_ASSESSED, 0, "#c9c9cf", words.NOT_ASSESSED_ADVICE)
LANDSLIDE = SchemeClass(words.LANDSLIDE, 0, "#7a1230", words.LANDSLIDE_ADVICE)
OWN_FIELDS = "zone", "label", "reason", "stability"


def make_zoning(run: Run[ZoningSettings]) -> None:
    project, settings, progress, grid = run.project, run.settings, run.progress, run.grid
    source, scheme, scale = run.item("susceptibility"), settings.scheme, _scale(settings, grid)
    every_class = NOT_ASSESSED, *scheme, LANDSLIDE
    overrides, worst = read_overrides(project, len(scheme)), len(scheme) + 1
    mapped = run.items("mapped") + linked(project, run.recipe.inputs, "learned")
    outlines = read_landslides(project, mapped, None, progress)[1]
    firsts, basis = first_values(project, source, outlines, [one.share for one in scheme], progress.quiet())
    cells = zoned_cells(run, firsts, scale, progress.part(0, 0.45))

    drawing = progress.part(0.45, 0.85, tr("Drawing the outlines"))
    table = patches(cells, grid)
    ground = _ground(cells, grid)
    slides = _within(landslide_shapes(outlines, grid, drawing.quiet()), ground)
    slides = slides[shapely.area(slides) > 0]
    exact = pd.DataFrame({"zone": worst, "reason": REASON_VALUES[Reason.LANDSLIDE], "geometry": slides})
    table = laid_over(table, exact, drawing.part(0.3, 0.8))
    slid = read_codes(project, source, LANDSLIDES_FILE, progress).view(bool)
    _mark(cells, np.s_[:, :], slid, worst, Reason.LANDSLIDE)
    if item := run.optional("parcels"):
        parcels = keep_clear_of(read_vectors(project.path(item), progress=drawing.quiet()), OWN_FIELDS)[0]
        zoned = parcel_zones(parcels, cells.zones, cells.reasons, grid, drawing.quiet())
        zoned["geometry"] = _within(zoned["geometry"].to_numpy(), ground)
        zoned = zoned[shapely.area(zoned["geometry"].to_numpy()) > 0].sort_values("zone", kind="stable")
        table = laid_over(table, zoned, drawing.quiet())
        burnt = burn(zoned["geometry"].to_numpy(), grid, zoned["zone"].to_numpy(np.uint8), fill=EMPTY)
        changed = (burnt != EMPTY) & (burnt != cells.zones) & ~slid
        _mark(cells, np.s_[:, :], changed, burnt[changed & (cells.zones != EMPTY)], Reason.PARCEL)
    listed = []
    for row in drawing.quiet().each(list(overrides.itertuples())):
        drawn = _within(np.array([row.geometry]), ground)
        (shape,) = without(drawn, slides)
        if shape.area < drawn[0].area * (1 - 1e-9):
            progress.notice(words.OVERRIDE_ON_LANDSLIDE(number=row.number))
        if shape.area:
            reason = f"{REASON_VALUES[Reason.OVERRIDE]} {row.number}: {row.reason}"
            table = laid_over(
                table,
                pd.DataFrame({"zone": row.zone, "reason": reason, "geometry": [shape]}),
                drawing.quiet(),
            )
            block = grid.block_around(shape.bounds)
            inside, touched = (burn(drawn, grid.part(block), all_touched=every) for every in (False, True))
            # A cell that is only partly covered can be raised, but not lowered.
            covered = (inside | (touched & (cells.zones[block] < row.zone))) & ~slid[block]
            _mark(cells, block, covered, row.zone, Reason.OVERRIDE)
        facts = {name: getattr(row, name) for name in ("number", "zone", "reason", "author", "date")}
        listed.append(Override(**facts, area_km2=shape.area / 1e6))

    result = run.result(ZONING.name)
    _save(result, table, cells, every_class, grid, progress.part(0.85, 1, tr("Saving the zoning")))
    areas = np.bincount(table["zone"], shapely.area(table["geometry"].to_numpy()), len(every_class))
    kept, ranked = _stability_by_zone(cells, len(every_class), grid)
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
        level_km2=np.count_nonzero((cells.reasons == Reason.LEVEL) & (cells.zones == LOWEST))
        * grid.cell**2
        / 1e6,
        resamples=cells.resamples,
        stability=kept.sum() / ranked.sum() if ranked.any() else None,
        overrides=tuple(listed),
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


def _ground(cells: ZonedCells, grid: Grid) -> shapely.Geometry:
    """The outline of the cells that have a height."""
    if (on_dem := cells.zones != EMPTY).all():
        return shapely.box(*grid.bounds)
    return shapely.multipolygons(trace_outlines(on_dem, on_dem, grid)[0])


def _within(shapes: np.ndarray, ground: shapely.Geometry) -> np.ndarray:
    shapely.prepare(ground)
    clipped = shapes.copy()
    for index in np.flatnonzero(~shapely.covers(ground, shapes)):
        parts = shapely.get_parts(shapely.intersection(shapes[index], ground))
        clipped[index] = shapely.MultiPolygon([part for part in parts if part.area])
    return clipped


def _mark(
    cells: ZonedCells, block: tuple[slice, slice], marked: np.ndarray, zone: int | np.ndarray, reason: Reason
) -> None:
    """No model decides these cells, so they have no stability."""
    marked = marked & (cells.zones[block] != EMPTY)
    cells.zones[block][marked], cells.reasons[block][marked] = zone, reason
    if cells.stability is not None:
        cells.stability[block][marked] = EMPTY


def _stability_by_zone(cells: ZonedCells, zones: int, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The sum of the shares kept, and the cells of the slopes that have one."""
    kept, counts = np.zeros((2, zones))
    for block in grid.blocks(32) if cells.stability is not None else ():
        assert cells.stability is not None
        known = (cells.stability[block] != EMPTY) & (cells.reasons[block] != Reason.LEVEL)
        zone = cells.zones[block][known]
        kept += np.bincount(zone, cells.stability[block][known], zones) / 100
        counts += np.bincount(zone, minlength=zones)
    return kept, counts


def _save(
    result: Draft,
    table: pd.DataFrame,
    cells: ZonedCells,
    classes: tuple[SchemeClass, ...],
    grid: Grid,
    progress: Progress,
) -> None:
    with speaking(ENGLISH):  # Programs read these values.
        labels = table["zone"].map({zone: str(one.label) for zone, one in enumerate(classes)})
    others = [name for name in table.columns if name not in OWN_FIELDS]
    features = gpd.GeoDataFrame(
        table.assign(label=labels)[[*OWN_FIELDS, *others]], geometry="geometry", crs=grid.crs
    )
    features = features.sort_values("zone", kind="stable").reset_index(drop=True)

    def write_cells() -> None:
        for file, values in (
            (ZONING_CELLS_FILE, cells.zones),
            (REASONS_FILE, cells.reasons),
            (STABILITY_FILE, cells.stability),
        ):
            if values is not None:
                with RasterWriter(
                    result.path(file), grid, "uint8", overviews=file != REASONS_FILE, progress=progress
                ) as writer:
                    for block in progress.quiet().each(grid.blocks()):
                        writer.write(values[block], block)

    with in_background() as start:
        start(write_cells)
        write_vectors(
            result.path(ZONING_FILE), features, progress, geometry_type="MultiPolygon", promote_to_multi=True
        )
    present = set(features["zone"])
    categories = tuple(
        Category(value=zone, label=one.label, colour=one.colour)
        for zone, one in reversed(list(enumerate(classes)))
        if zone in present or one.share
    )
    result.layers = [
        Layer(file=ZONING_FILE, style=Style(kind="shapes", field="zone", classes=categories, fill=0.75)),
        Layer(
            file=ZONING_CELLS_FILE,
            title=words.CELLS,
            style=Style(kind="classes", classes=categories),
            opacity=0.75,
        ),
    ]
    if cells.stability is not None:
        style = Style(kind="ramp", ramp="viridis", high=100, unit="%")
        result.layers.append(Layer(file=STABILITY_FILE, title=words.STABILITY, style=style, opacity=0.75))
