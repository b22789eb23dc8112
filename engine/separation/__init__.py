"""Tell the source of each landslide from its runout."""


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    import numpy as np
    import shapely

    from engine.grid import Grid
    from engine.separation.measures import directions
    from engine.separation.meshing import build_meshes
    from engine.separation.scene import drape
    from engine.terrain.dem_reader import DemReader

    heights = np.arange(16.0).reshape(4, 4)
    outline, ground = shapely.box(1, 1, 3, 3), DemReader(Grid(0, 4, 1, 4, 4), heights.__getitem__)
    directions(build_meshes(np.array([outline]), ground))
    drape(outline, [(outline, "#000000")], ground).picture(0, 30, 4, 4)
