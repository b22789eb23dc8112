"""What a person drew, changed or decided in the data behind a document."""

from collections.abc import Iterable, Iterator

from engine.exports.results import with_ancestors
from engine.maps.scope import lineage
from engine.project import Item, Project
from engine.text import tr, trn
from engine.text.phrases.inventory import DRAWN
from engine.workflow.kinds import AREA, DECISIONS, INVENTORY, PARTS, STROKES, TRACING
from engine.workflow.kinds.landslides import OwnInventoryRecord

# Releases up to 1.1.0 stored the words.
DRAWN_HERE = DRAWN, "drawn in Scarpline"


def hand_edits(project: Project, items: Iterable[Item]) -> list[str]:
    """In these items, and in all that they were made or copied from."""
    used = with_ancestors(project, items)
    copied = [older for item in used if INVENTORY.holds(item) for older in lineage(project, item)]
    return [said for item in with_ancestors(project, used + copied) for said in _edits(item)]


def _edits(item: Item) -> Iterator[str]:
    name, is_drawn = item.name, item.origin in DRAWN_HERE
    if INVENTORY.holds(item) and not item.recipe:
        if is_drawn:
            yield tr("The landslides of '{name}' were drawn by hand in Scarpline.", name=name)
        elif item.read(OwnInventoryRecord).last_id:
            yield tr("Landslides of '{name}' were edited by hand in Scarpline.", name=name)
    elif AREA.holds(item):
        if is_drawn:
            yield tr("The surveyed area '{name}' was drawn by hand in Scarpline.", name=name)
        elif AREA.read(item).last_id:
            yield tr("The surveyed area '{name}' was edited by hand in Scarpline.", name=name)
    elif TRACING.holds(item):
        yield tr("'{name}' was traced by hand.", name=name)
    elif PARTS.holds(item) and (corrected := PARTS.read(item).corrected):
        yield trn(
            "In '{name}', the source of {count:,} landslide was corrected or confirmed by hand.",
            "In '{name}', the sources of {count:,} landslides were corrected or confirmed by hand.",
            corrected,
            name=name,
        )
    elif DECISIONS.holds(item) and ((review := DECISIONS.read(item)).accepted or review.rejected):
        yield tr(
            "Landslides detected in '{image}' were reviewed by hand: {accepted:,} accepted, {rejected:,} rejected.",
            image=item.about,
            accepted=review.accepted,
            rejected=review.rejected,
        )
    elif STROKES.holds(item):
        yield tr("Detection in '{image}' was taught with brush strokes.", image=item.about)
    if item.edited_elsewhere:
        yield tr("'{name}' was edited in another program.", name=name)
