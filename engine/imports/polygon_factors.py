"""Factors that come as polygons with a value or a class."""

import re

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.grid import Block
from engine.imports.request import Request
from engine.imports.shapes import named_field, requested_shapes, usable_shapes
from engine.inventory.cleaning import POLYGON
from engine.io.raster_source import FILL_VALUES, SourceCells
from engine.rasterise import burn
from engine.text import tr
from engine.text.phrases import imports as words
from engine.workflow.kinds.shapes import CleaningRecord

BOOKKEEPING = re.compile(r"(object|[fog])?id_?\d*|shape_.*|area|perimeter", re.IGNORECASE)


def measured_cells(request: Request) -> tuple[SourceCells, CleaningRecord]:
    polygons, cleaning = usable_shapes(request, requested_shapes(request), (POLYGON,))
    numeric = [field for field in _own_fields(polygons) if pd.api.types.is_numeric_dtype(polygons[field])]
    field = named_field(
        request,
        polygons,
        numeric,
        tr("{name} does not show which field holds the values.", name=request.file_name),
    )
    values = pd.to_numeric(polygons[field], errors="coerce").astype(float)
    for text in polygons[field][values.isna()].dropna():
        raise InputError(
            tr(
                "The field {field} of {name} holds '{text}', which is not a number.",
                field=field,
                name=request.file_name,
                text=text,
            ),
            tr("Choose another field, or add the file as classes."),
            field="field",
        )
    # As in a raster, fill values, infinity and the ends of the float range stand for no value.
    fills = values[values.isin(FILL_VALUES)].unique()
    if len(fills):
        request.progress.notice(words.FILL_POLYGONS(name=request.file_name, value=f"{fills[0]:g}"))
    return _burnt(request, polygons, values.where((values.abs() <= 1e30) & ~values.isin(fills))), cleaning


def class_cells(request: Request) -> tuple[SourceCells, CleaningRecord, dict[int, str]]:
    """The codes on the grid, and the label of each. Whole numbers stay their own codes."""
    polygons, cleaning = usable_shapes(request, requested_shapes(request), (POLYGON,))
    unclear = tr("{name} does not show which field holds the classes.", name=request.file_name)
    column = polygons[named_field(request, polygons, _own_fields(polygons), unclear)]
    known = column.dropna()
    if pd.api.types.is_numeric_dtype(column) and ((known % 1 == 0) & (known.abs() < 2**24)).all():
        return _burnt(request, polygons, column.astype(float)), cleaning, {}
    # Stray spaces would split one rock unit into two. Case is kept: map symbols such as Pz and PZ differ.
    labels = (
        known.astype(str)
        .str.normalize("NFC")
        .str.split()
        .str.join(" ")
        .replace("", None)
        .reindex(column.index)
    )
    codes, names = pd.factorize(labels, sort=True)
    cells = _burnt(request, polygons, pd.Series(codes + 1.0, column.index).replace(0, np.nan))
    return cells, cleaning, dict(enumerate(names, 1))


def _own_fields(polygons: gpd.GeoDataFrame) -> list[str]:
    return [field for field in polygons.columns.drop("geometry") if not BOOKKEEPING.fullmatch(field)]


def _burnt(request: Request, polygons: gpd.GeoDataFrame, values: pd.Series) -> SourceCells:
    # Where polygons overlap the smaller wins: it was drawn on top, to be seen.
    order = polygons.area[values.notna()].sort_values(ascending=False, kind="stable").index
    shapes, burnt = polygons.geometry[order].to_numpy(), values[order].to_numpy(np.float32)
    tree = shapely.STRtree(shapes)

    def read(block: Block) -> np.ndarray:
        part = request.grid.part(block)
        near = np.sort(tree.query(shapely.box(*part.bounds)))
        return burn(shapes[near], part, burnt[near], fill=np.nan, progress=request.progress)

    return SourceCells(request.grid.blocks(512), read)
