"""Geotagged photos as field points, each with its photos."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.imports.photo_store import store_photo
from engine.imports.request import OnFilter, Request
from engine.imports.shapes import on_grid
from engine.inventory.fields import PHOTOS, SEPARATORS
from engine.io.crs import earthly
from engine.io.file_kinds import photos_in
from engine.io.files import require_file
from engine.io.photos import read_shot
from engine.io.row_filter import filter_rows
from engine.text import Phrase, abridged, tr
from engine.text.phrases import imports as words

SAME_STOP_METRES = 20.0
"""About the error of a phone's position in a valley."""
LISTED_FILES = 5


def photo_points(request: Request, on_filter: OnFilter) -> gpd.GeoDataFrame:
    shots = _placed(request, _read_shots(request))
    if request.options.where:
        whole, shots = shots, filter_rows(shots, request.options.where, request.file_name)
        on_filter(whole, shots)
    copying = request.progress.part(0.2, 0.9)
    shots[PHOTOS] = [store_photo(Path(path), request.draft.folder) for path in copying.each(shots["file"])]
    stops = shots.groupby(_stops(shots.geometry.to_numpy())).agg(
        {
            "photographed": "first",
            PHOTOS: lambda names: SEPARATORS[PHOTOS].join(names.unique()),
            "geometry": "first",
        }
    )
    request.progress.notice(
        words.PHOTO_POINTS(
            photos=words.PHOTO_COUNT(count=len(shots)), count=len(stops), metres=SAME_STOP_METRES
        )
    )
    return gpd.GeoDataFrame(stops.set_axis(range(1, len(stops) + 1))).set_crs(shots.crs, allow_override=True)


def _read_shots(request: Request) -> gpd.GeoDataFrame:
    files = [file for path in request.paths for file in photos_in(require_file(path))]
    shots, unplaced, unread = {}, [], list[Path]()
    for file in request.progress.part(0, 0.2).each(files):
        try:
            if shot := read_shot(file):
                shots[str(file)] = shot
            else:
                unplaced.append(file)
        except InputError:
            if len(files) == len(unread) + 1:
                raise
            unread.append(file)
    if not shots:
        raise InputError(
            tr("No photo in {name} has a position.", name=request.file_name),
            tr(
                "Copy the originals from the camera or phone. Messaging and mail programs remove the "
                "position. A photo without one can be attached to a landslide in its form."
            ),
            field="file",
        )
    _left_out(request, unplaced, words.PHOTOS_UNPLACED)
    _left_out(request, unread, words.PHOTOS_UNREAD)
    table = pd.DataFrame(list(shots.values()), list(shots))
    points = gpd.points_from_xy(table["longitude"], table["latitude"], crs="EPSG:4326")
    found = gpd.GeoDataFrame({"file": table.index, "photographed": table["taken"]}, geometry=points)
    return found.sort_values("photographed", kind="stable")


def _placed(request: Request, shots: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    if not earthly(request.grid.crs):
        raise InputError(
            tr("The project has local coordinates, in which the positions of photos cannot be placed."),
            tr("Draw the landslides, and attach the photos in their forms."),
            field="file",
        )
    crs = request.placer.locate(request.file_name, tuple(shots.total_bounds), shots.crs, None)
    shots = on_grid(shots, crs, request.grid)
    # A phone's folder holds photos of much else, which must not travel with the project.
    inside = shots.intersects(shapely.box(*request.grid.bounds))
    if not inside.any():
        raise InputError(
            tr("No photo in {name} was taken on the DEM.", name=request.file_name),
            tr("Choose other photos."),
            field="file",
        )
    _left_out(request, list(map(Path, shots["file"][~inside])), words.PHOTOS_OUTSIDE)
    return shots[inside]


def _stops(points: np.ndarray) -> np.ndarray:
    """For each photo, the earliest one near it that began a stop. A walk does not chain into one."""
    tree, stops = shapely.STRtree(points), np.full(len(points), -1)
    for index, point in enumerate(points):
        if stops[index] < 0:
            near = tree.query(point, "dwithin", SAME_STOP_METRES)
            stops[near[stops[near] < 0]] = index
    return stops


def _left_out(request: Request, files: list[Path], notice: Phrase) -> None:
    if files:
        request.progress.notice(notice(names=abridged([file.name for file in files], LISTED_FILES)))
