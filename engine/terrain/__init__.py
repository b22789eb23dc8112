"""What a DEM says about the ground. Heights are float32 metres, NaN where a cell is empty.

Importing the package, `catalogue` or `shading` does not load numba.
"""


def warm_up() -> None:
    """Compile every kernel, or load it from the cache."""
    import numpy as np

    from engine.grid import Grid
    from engine.terrain.catalogue import FACTORS, ROUTED
    from engine.terrain.factors import derive
    from engine.terrain.routing import route

    ground = np.ones((6, 6), np.float32)
    ground[2, 2] = 0
    grid = Grid(0, 0, 10.0, 6, 6)
    route(lambda: ground, grid, lambda name, rows: None)
    derive(
        FACTORS.keys() - ROUTED,
        grid,
        (1, 2, 3),
        dict.fromkeys(("dem", "catchment_area", "drainage_level"), ground.__getitem__),
        grid.blocks()[0],
    )
