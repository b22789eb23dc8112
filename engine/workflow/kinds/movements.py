"""What a person has stated of an inventory's kinds of movement."""

from pydantic import Field

from engine.inventory.movements import Movement, obvious_kind, value_key
from engine.project import Facts, Item, Project
from engine.text import msg, tr
from engine.workflow.description import Description
from engine.workflow.kinds.kind import Kind


class StatedKinds(Facts):
    """The item is `about` the inventory. It gives either one kind for the `whole`, or a `field`."""

    whole: Movement | None = None
    field: str | None = None
    values: dict[str, Movement | None] = Field(default_factory=dict)
    """The kind of each value of the field, by its `value_key`."""

    def kind_of(self, value: str) -> Movement | None:
        """A value that is not listed, such as one drawn later, goes by its words."""
        return self.values.get(value_key(value), obvious_kind(value))


def _describe(project: Project, item: Item) -> Description:
    record = STATED_KINDS.read(item)
    if record.field:
        return Description(
            tr(
                "The kinds of movement in '{inventory}' come from its field {field}.",
                inventory=item.about,
                field=record.field,
            )
        )
    said = {
        "slide": tr("All landslides in '{inventory}' are slides.", inventory=item.about),
        "flow": tr("All landslides in '{inventory}' are flows.", inventory=item.about),
        "fall": tr("All landslides in '{inventory}' are falls.", inventory=item.about),
    }
    return Description(said[str(record.whole)])


STATED_KINDS: Kind[StatedKinds] = Kind("movements", msg("Kinds of movement"), StatedKinds, describe=_describe)
