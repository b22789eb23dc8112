"""Geotagged photos as field points, each with its photos."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from engine.errors import InputError
from engine.imports.photo_store import store_photo
from engine.imports.request import Request
from engine.inventory.fields import PHOTOS, SEPARATORS
from engine.io.crs import earthly, locate
from engine.io.files import require_file
from engine.io.photos import photos_in, read_shot
from engine.io.row_filter import filter_rows
from engine.text import listed

SAME_STOP_METRES = 20.0
"""About the error of a phone's position in a valley."""
LISTED_FILES = 5


def are_photos(paths: list[Path]) -> bool:
    return all(photos_in(path) for path in paths)


def photo_points(request: Request) -> gpd.GeoDataFrame:
    shots = _placed(request, _read_shots(request))
    if request.options.where:
        shots = filter_rows(shots, request.options.where, request.file_name)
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
        f"{len(shots):,} photos made {len(stops):,} points: those within {SAME_STOP_METRES:g} m share one. "
        "A point marks where the camera stood, so move it onto its landslide."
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
            f"No photo in {request.file_name} holds a position.",
            "Copy the originals from the camera or phone, since messaging and mail programs remove it. "
            "A photo without one can be attached to a landslide in its form.",
            field="file",
        )
    _left_out(request, unplaced, "they hold no position")
    _left_out(request, unread, "they are damaged or not JPEG")
    table = pd.DataFrame(list(shots.values()), list(shots))
    points = gpd.points_from_xy(table["longitude"], table["latitude"], crs="EPSG:4326")
    found = gpd.GeoDataFrame({"file": table.index, "photographed": table["taken"]}, geometry=points)
    return found.sort_values("photographed", kind="stable")


def _placed(request: Request, shots: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    if not earthly(request.grid.crs):
        raise InputError(
            "The project has local coordinates, in which the positions of photos cannot be placed.",
            "Draw the landslides, and attach the photos in their forms.",
            field="file",
        )
    locate(request.file_name, tuple(shots.total_bounds), shots.crs, None, request.grid, lambda notice: None)
    shots = shots.to_crs(request.grid.crs)
    # A phone's folder holds photos of much else, which must not travel with the project.
    inside = shots.intersects(shapely.box(*request.grid.bounds))
    if not inside.any():
        raise InputError(
            f"No photo in {request.file_name} was taken on the DEM.", "Choose other photos.", field="file"
        )
    _left_out(request, list(map(Path, shots["file"][~inside])), "they were taken outside the DEM")
    return shots[inside]


def _stops(points: np.ndarray) -> np.ndarray:
    """For each photo, the earliest one near it that began a stop. A walk does not chain into one."""
    tree, stops = shapely.STRtree(points), np.full(len(points), -1)
    for index, point in enumerate(points):
        if stops[index] < 0:
            near = tree.query(point, "dwithin", SAME_STOP_METRES)
            stops[near[stops[near] < 0]] = index
    return stops


def _left_out(request: Request, files: list[Path], reason: str) -> None:
    if files:
        names = listed([file.name for file in files], LISTED_FILES)
        request.progress.notice(f"Photos left out, as {reason}: {names}.")
