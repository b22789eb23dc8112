"""What the office adds to the report: its own sections, and where each layer came from. No result rests on either."""

from collections.abc import Mapping

from engine.errors import InputError
from engine.project import Item, Project
from engine.project.items import Credit
from engine.text import msg, quoted, tr
from engine.workflow.kinds import OVERRIDES

SECTIONS = {
    "setting": msg("Regional setting"),
    "fieldwork": msg("Fieldwork"),
    "conclusions": msg("Conclusions"),
}
"""By their keys in the project's details."""
LONGEST_SECTION, LONGEST_SOURCE, LONGEST_DATE = 50_000, 500, 60


def layers(project: Project) -> list[Item]:
    """What was imported or drawn, and so has a source. Each override has its own author and date."""
    return [
        item
        for item in project.items
        if not item.recipe and item.layers and not (item.about or OVERRIDES.holds(item))
    ]


def save_office_text(project: Project, details: Mapping[str, str], credits: Mapping[str, Credit]) -> None:
    """`details` are laid over the project's, and empty text clears one. `credits` go by the layers' names."""
    known = [item.name for item in layers(project)]
    for name in credits.keys() - known:
        raise InputError(
            tr("'{name}' is not a layer that was imported or drawn.", name=name),
            tr("Choose {names:or}.", names=quoted(known)),
            field="layer",
        )
    limits = [(key, details.get(key, ""), LONGEST_SECTION) for key in SECTIONS]
    for credit in credits.values():
        limits += [("source", credit.source, LONGEST_SOURCE), ("date", credit.date, LONGEST_DATE)]
    for field, text, most in limits:
        if len(text) > most:
            cause = tr(
                "The text has {count:,} characters. The limit is {most:,}.", count=len(text), most=most
            )
            raise InputError(cause, tr("Shorten it."), field=field)
    merged = {
        key: text.strip() for key, text in (project.manifest.details | dict(details)).items() if text.strip()
    }
    items = tuple(
        item.model_copy(update={"credit": credits[item.name]}) if item.name in credits else item
        for item in project.items
    )
    if (merged, items) != (project.manifest.details, project.items):
        project.amend(details=merged, items=items)
