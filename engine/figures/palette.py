"""Colours that readers with any colour vision can tell apart (Okabe and Ito; Tol)."""

BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PURPLE, YELLOW, GREY = "#56b4e9", "#cc79a7", "#f0e442", "#8c8c8c"
SERIES = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, GREY, YELLOW)

CANDIDATE_COLOUR = "#ff2fd0"
"""No ground is this colour, so an outline shows on forest and on scars alike."""
ON_WARM_COLOURS = "#00a2ff"
"""For landslides on a ramp from yellow to dark red, where orange and black would both be lost."""
INK, MUTED, RULE, ALERT = "#22262b", "#565d66", "#b4bac1", "#a3280b"
"""Of text and lines on paper."""

TYPE_COLOURS = (BLUE, GREEN, "#000000", PURPLE, SKY, VERMILION, YELLOW, ORANGE)
"""For types of landslide, from the commonest on. The warm ones come last, since maps and zonings hide them."""

SOURCE, RUNOUT = VERMILION, SKY
RUNOUT_ON_REACH = YELLOW
"""A reach is in blues."""
SURVEYED = "#6a3d9a"
"""In blue, its outline would pass for a river."""
HOUSES, ROADS = "#c0399f", "#111111"
EXPOSURE_COLOURS = "#ae017e", "#fa9fb5", GREY
"""Highly exposed, exposed and less exposed."""

# No grey, which is lost on the relief; the colours that resemble an earlier one come last.
CLASS_COLOURS = (
    "#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#44bb99", "#332288", "#bbcc33", "#882255", "#117733",
    "#aa4499", "#99ddff", "#999933", "#cc6677", "#ddcc77", "#aaaa00", "#664400",
)  # fmt: skip


def class_colour(index: int) -> str:
    return CLASS_COLOURS[index % len(CLASS_COLOURS)]
