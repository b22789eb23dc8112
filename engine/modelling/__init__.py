"""Susceptibility models: sampling, folds, learners, scores, and what a map needs beside its values.

A table of factors has a row for each factor and a column for each point or cell, as in `engine.forest`.
"""


def warm_up() -> None:
    """Compile the package's kernels, or load them from the cache."""
    import numpy as np

    from engine.inventory.groups import linked_groups
    from engine.modelling.cells import add_looked_up, copy_runs, find_marked, looked_up, runs_of
    from engine.modelling.level_ground import falls
    from engine.modelling.nearness import Tree, nearest_distances
    from engine.modelling.places import nearest

    point = np.zeros((1, 1), np.float32)
    Tree.build(point, 1).mark_beyond(point, 1.0, np.zeros(1, bool))
    nearest_distances(point, point, 1)
    add_looked_up(point[0], np.zeros(1, np.uint8), looked_up(point[0], point[0], point[0], 0))
    copy_runs(point[0], runs_of(point > 0), point[0])
    linked_groups(1, *[find_marked(np.ones(1, np.uint8), np.zeros(1, np.int64))] * 2)
    falls(np.zeros((3, 3), np.float32), 100)
    nearest(np.zeros((1, 2)), np.zeros((1, 2)))
