"""Make one inventory of several, or of some rows of one."""

from engine.errors import InputError
from engine.figures.content import Plot, Table
from engine.inventory import ID
from engine.project import Item, Need, Project
from engine.text import listed
from engine.workflow.likeness import LikenessSettings
from engine.workflow.settings import setting
from engine.workflow.step import Run, Step

DUPLICATES_FILE = "duplicates.csv"


class CombineSettings(LikenessSettings):
    inventories: tuple[str, ...] = setting(
        (),
        "Inventories",
        "The inventories to take landslides from. Of two duplicates, the earlier one's outline is kept.",
        kinds=("inventory",),
        unset="all",
    )
    where: str | None = setting(
        None,
        "Row filter",
        "An SQL condition that landslides must meet, such as year >= 2010 AND movement = 'flow'.",
        unset="all landslides",
    )
    join_duplicates: bool = setting(
        True, "Join duplicates", "A landslide that several of the inventories record is kept once."
    )


def inputs(project: Project, settings: CombineSettings) -> dict[str, Need]:
    names = list(dict.fromkeys(settings.inventories)) or _originals(project)
    needs = {f"inventories {n}": Need(kinds=("inventory",), name=name) for n, name in enumerate(names, 1)}
    return needs or {"inventories 1": Need(kinds=("inventory",))}


def _originals(project: Project) -> list[str]:
    """Leaves out what was itself combined, and results that an edited copy has superseded."""
    inventories = project.of_kind("inventory")
    combined = {item.name for item in inventories if item.recipe and item.recipe.step == "combine"}
    copies = [item for item in inventories if item.supersedes and not item.recipe]
    left_out = combined | {name for copy in copies for name in copy.supersedes}
    chosen = [
        item for item in inventories if item.name not in left_out and not combined & set(item.supersedes)
    ]
    return [item.name for item in sorted(chosen, key=lambda item: item.recipe is not None)]


def combine_inventories(run: Run[CombineSettings]) -> None:
    import numpy as np
    import pandas as pd

    from engine.imports.landslides import store_inventory
    from engine.imports.photo_store import carry_photos
    from engine.inventory.combining import id_offsets, stacked, without_duplicates
    from engine.inventory.pairs import find_pairs
    from engine.io.row_filter import filter_rows
    from engine.io.vector import read_vectors

    settings, items = run.settings, [run.item(key) for key in run.recipe.inputs]
    names = listed([f"'{item.name}'" for item in items])
    if len(items) == 1 and not settings.where:
        raise InputError(
            f"There is nothing to combine {names} with.",
            "Choose two or more inventories, or give a row filter.",
            field="inventories",
        )
    reading = run.progress.part(0, 0.3)
    frames = {
        item.name: read_vectors(run.project.path(item), progress=reading) for item in reading.each(items)
    }
    landslides = whole = stacked(frames)
    if settings.where:
        landslides = filter_rows(whole, settings.where, names)
    matching, duplicates = len(landslides), pd.DataFrame()
    if len(items) > 1:
        years = np.concatenate([settings.years(frame) for frame in frames.values()])[landslides.index]
        origins = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames.values()])[
            landslides.index
        ]
        own_ids = np.concatenate([frame[ID] for frame in frames.values()])[landslides.index]
        comparing = run.progress.part(0.3, 0.75, "Finding duplicates")
        pairs = find_pairs(landslides.geometry.to_numpy(), years, settings.likeness(), comparing, origins)
        single, joined = without_duplicates(landslides, pairs, run.progress.part(0.75, 0.8))
        landslides = single if settings.join_duplicates else landslides
        duplicates = pd.DataFrame(
            {
                "Inventory": pd.Categorical.from_codes(origins[joined["dropped"]], list(frames)),
                "Landslide": own_ids[joined["dropped"]],
                "Also in": pd.Categorical.from_codes(origins[joined["kept"]], list(frames)),
                "As landslide": own_ids[joined["kept"]],
            }
        )
    result = run.result("inventory")
    store_inventory(result, landslides, run.progress.part(0.8, 1, "Saving the inventory"))
    carry_photos(landslides, [run.project.path(item).parent for item in items], result.folder)
    result.summary |= {
        "inventories": list(frames),
        "id_offsets": id_offsets(frames),
        "duplicates": len(duplicates),
    }
    result.numbers = [(f"In '{name}'", f"{len(frame):,}") for name, frame in frames.items()]
    if settings.where:
        result.numbers.append(("Left out by the filter", f"{len(whole) - matching:,}"))
    if len(items) > 1:
        fate = "joined" if settings.join_duplicates else "found, and kept"
        result.numbers.append((f"Duplicates {fate}", f"{len(duplicates):,}"))
    if len(duplicates):
        duplicates.to_csv(result.path(DUPLICATES_FILE), index=False)
    # A filtered inventory is as likely to be for a test as for training.
    result.supersedes = () if settings.where else tuple(frames)
    use = (
        "To use them in a step, choose this as its inventory"
        if settings.where
        else "Steps now take it in their place"
    )
    result.verdict += f" They come from {names}. {use}."


def present(project: Project, item: Item) -> list[Table | Plot]:
    import pandas as pd

    if not item.summary["duplicates"]:
        return []
    texts = dict.fromkeys(("Inventory", "Also in"), str)
    frame = pd.read_csv(project.path(item, DUPLICATES_FILE), dtype=texts, keep_default_na=False)
    caption = "Each row is one landslide, with its number in two of the inventories."
    return [Table("duplicates", "Duplicates", frame, caption, in_report=False)]


def method(project: Project, item: Item) -> str:
    assert item.recipe
    used, names = CombineSettings.parse(item.recipe.settings), item.summary["inventories"]
    text = f"Landslides were taken from {', '.join(names)}" + (f" where {used.where}." if used.where else ".")
    if len(names) > 1 and used.join_duplicates:
        text += (
            f" Outlines with {used.duplicate_share}% of their ground in common, and points within "
            f"{used.point_distance:g} m of another record, were counted once."
        )
    return text


STEP = Step(
    "combine",
    "Combine or filter inventories",
    "Makes one inventory of several, with each landslide once, or keeps only the landslides whose fields meet "
    "a condition. The originals stay as they are.",
    "combined",
    CombineSettings,
    inputs,
    combine_inventories,
    present,
    method,
)
