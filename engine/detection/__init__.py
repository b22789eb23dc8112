"""Finding landslides in images: by the vegetation that they removed, and by how they look."""


def warm_up() -> None:
    """Compile the kernels."""
    import numpy as np

    from engine.detection.calibration import INFRARED
    from engine.detection.change import measure_change
    from engine.detection.filters import box_mean
    from engine.detection.patches import find_patches
    from engine.grid import Grid

    bands = np.ones((2, 8, 8), "float32")
    bands[1] = 9
    box_mean(bands[0], 3)
    find_patches(measure_change(None, lambda _: bands, Grid(0, 0, 1, 8, 8), INFRARED), 50, 0, 3)
