from engine.project import Style
from engine.project.style import Category
from engine.steps.compare.maps import CLASSES
from engine.text.phrases.study import CLASS_RANGE

OPACITY = 0.75


def map_style() -> Style:
    """The ten classes, in the colours of the susceptibility map."""
    from engine.figures.colours import ramp_colours  # loads matplotlib
    from engine.maps.publish import RAMP

    colours = ramp_colours(RAMP)[:, :3]
    classes = tuple(
        Category(
            value=index + 1,
            label=CLASS_RANGE(low=index / CLASSES, high=(index + 1) / CLASSES),
            colour="#" + colours[(2 * index + 1) * len(colours) // (2 * CLASSES)].tobytes().hex(),
        )
        for index in range(CLASSES)
    )
    return Style(kind="classes", classes=classes)
