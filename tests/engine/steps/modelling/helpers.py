import geopandas as gpd

from engine.imports.add import add_file
from engine.imports.new import create_project
from engine.imports.options import AddOptions
from engine.io.raster import read_raster
from engine.io.raster_writer import write_raster
from engine.io.vector import read_vectors
from engine.progress import Progress
from engine.workflow.runner import run_step


def train(project, notices=None, name=None, **settings):
    progress = (
        Progress() if notices is None else Progress(on_notice=lambda notice: notices.append(str(notice)))
    )
    return run_step(project, "train", {"trees": 20, "folds": 4} | settings, name=name, progress=progress)[0]


def outlines(project, name="inventory"):
    return read_vectors(project.path(project[name]))


def add_shapes(project, role, name, shapes, **fields):
    path = project.folder.parent / f"{name}.gpkg"
    gpd.GeoDataFrame(fields, geometry=list(shapes), crs=project.grid.crs).to_file(path)
    return add_file(project, role, path, AddOptions(name=name))


def add_cells(project, role, name, values):
    path = project.folder.parent / "cells.tif"
    write_raster(path, project.grid, values)
    return add_file(project, role, path, AddOptions(name=name))


def neighbour(project, heights=None):
    """Another project on the same ground."""
    dem = project.folder.parent / "dem.tif"
    write_raster(dem, project.grid, read_raster(project.path(project["dem"])) if heights is None else heights)
    return create_project(project.folder.parent / "neighbour", dem)
