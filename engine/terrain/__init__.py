"""What a DEM says about the ground. Heights are float32 metres, NaN where a cell is empty.

Importing the package, `catalogue` or `shading` does not load numba.
"""


def warm_up() -> None:
    """Compile every kernel, or load it from the cache."""
    import numpy as np

    from engine.grid import Grid
    from engine.terrain.factors import terrain_factors

    ground = np.ones((6, 6), np.float32)
    ground[2, 2] = 0
    for _ in terrain_factors(ground, Grid(0, 0, 10.0, 6, 6)):
        pass
