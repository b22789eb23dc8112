"""A model's many terrain factors, gathered into the few things that a planner can see on the ground."""

from collections import defaultdict
from collections.abc import Sequence

from engine.text import msg, tr
from engine.workflow.step import Push

THEMES = (
    (msg("the slope angle"), ("slope", "mean_slope", "relief")),
    (msg("the position on the hillside"), ("position", "relative_height", "height_above_drainage")),
    (msg("the amount of water that drains through the site"), ("catchment_area", "twi", "spi")),
    (msg("the concave or convex shape of the ground"), ("plan_curvature", "profile_curvature", "curvature")),
    (msg("the direction that the slope faces"), ("aspect", "northness", "eastness")),
    (msg("the roughness of the ground"), ("tri", "roughness")),
    (msg("the elevation"), ("elevation",)),
    (msg("the distance from a stream"), ("stream_distance",)),
)
"""Each with the beginnings of its factors' names."""
WITH_VALUE = "slope", "elevation", "stream_distance"


def by_theme(pushes: Sequence[Push]) -> list[tuple[str, float]]:
    """The strongest first. The amounts still add up. The user's own factors keep their names."""
    groups: dict[int | str, list[Push]] = defaultdict(list)
    for push in pushes:
        themes = (n for n, (_, names) in enumerate(THEMES) if (push.terrain or "").startswith(names))
        groups[next(themes, push.factor)].append(push)
    found = []
    for key, members in groups.items():
        name = key if isinstance(key, str) else str(THEMES[key][0])
        for one in members:
            if isinstance(key, str) or one.terrain in WITH_VALUE:
                name = tr("{factor} ({value})", factor=name, value=one.value)
        found.append((name, sum(one.amount for one in members)))
    return sorted(found, key=lambda pair: -abs(pair[1]))
