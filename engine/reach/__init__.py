"""Where debris goes once a slope has failed, and what stands in its way."""


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    import numpy as np

    from engine.reach.rule import DEFAULT_RULE
    from engine.reach.spreading import Hillsides

    hillsides = Hillsides(lambda: np.eye(3, dtype=np.float32), 10.0)
    hillsides.graded(np.eye(3, dtype=np.uint8).__getitem__, DEFAULT_RULE)
    hillsides.farthest(np.array([6], np.int64), np.array([7]))
