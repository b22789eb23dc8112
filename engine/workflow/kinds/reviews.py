"""What was found about an inventory, and what a person decided."""

from engine.project import Facts, Item, Need, Project
from engine.text import msg, tr
from engine.workflow.description import Description
from engine.workflow.kinds.kind import DrawnAs, Kind, Section


class DismissalsRecord(Facts):
    """The doubts that a user found groundless. The item is `about` their inventory."""

    marks: tuple[str, ...]


class DecisionsRecord(Facts):
    """A review of candidates. The item is `about` the image that was reviewed."""

    accepted: int
    rejected: int


def dismissals_of(inventory: str | None) -> Need:
    return Need(kinds=(DISMISSED.name,), count="optional", about=inventory)


def decisions_on(image: str | None) -> Need:
    return Need(kinds=(DECISIONS.name,), count="optional", about=image)


def _describe_dismissals(project: Project, item: Item) -> Description:
    return Description(
        tr(
            "Doubts about '{inventory}' that you looked at and found groundless: {count:,}.",
            inventory=item.about,
            count=len(DISMISSED.read(item).marks),
        )
    )


def _describe_decisions(project: Project, item: Item) -> Description:
    record = DECISIONS.read(item)
    return Description(
        tr(
            "Of the candidates in '{image}', you accepted {accepted:,} and rejected {rejected:,}.",
            image=item.about,
            accepted=record.accepted,
            rejected=record.rejected,
        )
    )


DOUBTS = Kind("doubts", msg("Doubtful landslides"), Facts, (), drawn_as=DrawnAs.MARKS)
DISMISSED: Kind[DismissalsRecord] = Kind(
    "dismissed", msg("Doubts that were dismissed"), DismissalsRecord, describe=_describe_dismissals
)
DECISIONS: Kind[DecisionsRecord] = Kind(
    "decisions", msg("Review of detected landslides"), DecisionsRecord, describe=_describe_decisions
)
STATISTICS = Kind(
    "description",
    msg("Statistics of an inventory"),
    Facts,
    ("measures.gpkg", "density.tif"),
    section=Section.INVENTORY,
)
