"""Say which of an image's bands is which, and show it accordingly."""

from collections.abc import Sequence

from engine.errors import InputError
from engine.project import Item, Layer, Project, Style
from engine.text import tr
from engine.workflow.kinds import IMAGE
from engine.workflow.kinds.terrain import BAND_COLOURS, ImageRecord

UNUSED = "none"


def image_layer(image: ImageRecord) -> Layer:
    return Layer(file=IMAGE.files[0], style=Style(kind="image", bands=shown_bands(image)))


def shown_bands(image: ImageRecord) -> tuple[int, ...]:
    """True colour where there is any; otherwise something in which vegetation is green."""
    for wanted in (("red", "green", "blue"), ("red", "nir", "green"), ("red", "nir", "red")):
        if all(name in image.colours for name in wanted):
            return tuple(image.colours[name] for name in wanted)
    return (1, 2, 3) if image.bands >= 3 else (1,)


def with_band_order(image: ImageRecord, order: Sequence[str]) -> ImageRecord:
    """`order` has a key of `BAND_COLOURS` or `UNUSED` for each band."""
    named = [word for word in order if word != UNUSED]
    if len(order) != image.bands or not set(named) <= set(BAND_COLOURS):
        raise InputError(
            tr("The band order does not fit this image. Number of bands: {count}.", count=image.bands),
            tr("Give one of these words for each band: {words}.", words=", ".join([*BAND_COLOURS, UNUSED])),
            field="band_order",
        )
    if twice := next((word for word in named if named.count(word) > 1), None):
        raise InputError(
            tr("Two bands are given as {colour}.", colour=BAND_COLOURS[twice]),
            tr("Give each colour one band."),
            field="band_order",
        )
    colours = {word: band for band, word in enumerate(order, 1) if word != UNUSED}
    if image.cloud_band in colours.values():
        raise InputError(
            tr("Band {band} is the cloud mask, and has no colour.", band=image.cloud_band),
            tr("Give it as {word}.", word=UNUSED),
            field="band_order",
        )
    return image.model_copy(update={"colours": colours})


def correct_bands(project: Project, name: str, order: Sequence[str]) -> Item:
    """What was detected in the image goes out of date."""
    before = IMAGE.read(project[name])
    image = with_band_order(before, order)
    return project[name] if image == before else project.revise(name, image, layers=(image_layer(image),))
