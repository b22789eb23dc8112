"""One map of few classes, from mapped landslides, the susceptibility of sources and the reach of debris."""


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    import numpy as np

    from engine.zoning.generalising import ZoneEvidence, generalised
    from engine.zoning.outlines import smooth_outlines
    from engine.zoning.stability import kept_zone
    from engine.zoning.tally import tally

    cells = np.ones((2, 2), np.uint8)
    generalised(ZoneEvidence(cells, cells > 0, cells > 0, cells), 3, 2)
    kept_zone(
        cells.astype(np.uint16),
        cells,
        cells,
        np.zeros(4, np.float32),
        np.zeros((2, 2, 1), np.float32),
        1,
        np.zeros(2),
    )
    smooth_outlines(cells, np.array([[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]), np.array([0, 5]))
    tally(np.array([[0, 0, 1, 0]], np.int32), 1, cells, cells)
