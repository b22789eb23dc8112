"""The settings and inputs of the step `combine`."""

from engine.project import Need, Project
from engine.text import msg
from engine.workflow.kinds import INVENTORY
from engine.workflow.likeness import LikenessSettings
from engine.workflow.settings import setting


class CombineSettings(LikenessSettings):
    inventories: tuple[str, ...] = setting(
        (),
        msg("Inventories"),
        msg("The inventories to take landslides from. Of two duplicates, the earlier one's outline is kept."),
        kinds=(INVENTORY.name,),
        unset=msg("all"),
    )
    where: str | None = setting(
        None,
        msg("Row filter"),
        msg("An SQL condition that landslides must meet, such as year >= 2010 AND movement = 'flow'."),
        unset=msg("all landslides"),
    )
    join_duplicates: bool = setting(
        True, msg("Join duplicates"), msg("A landslide that is in several inventories is kept once.")
    )


def inputs(project: Project, settings: CombineSettings) -> dict[str, Need]:
    names = list(dict.fromkeys(settings.inventories)) or _originals(project)
    needs = {f"inventories {n}": Need(kinds=(INVENTORY.name,), name=name) for n, name in enumerate(names, 1)}
    return needs or {"inventories 1": Need(kinds=(INVENTORY.name,))}


def _originals(project: Project) -> list[str]:
    """Leaves out what was itself combined, and results that an edited copy has superseded."""
    inventories = INVENTORY.items(project)
    combined = {item.name for item in inventories if item.recipe and item.recipe.step == "combine"}
    copies = [item for item in inventories if item.supersedes and not item.recipe]
    left_out = combined | {name for copy in copies for name in copy.supersedes}
    chosen = [
        item for item in inventories if item.name not in left_out and not combined & set(item.supersedes)
    ]
    return [item.name for item in sorted(chosen, key=lambda item: item.recipe is not None)]
