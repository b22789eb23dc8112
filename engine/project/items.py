"""What a project records about each thing it holds, and about where that came from."""

import hashlib
import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from engine.errors import ProjectError
from engine.frozen_model import FrozenModel
from engine.project.inventories import Use, inventories_for
from engine.project.style import Layer
from engine.text import Stored, tr

ItemId = Annotated[str, StringConstraints(pattern=r"^[a-z]+-[0-9a-f]{8}$")]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


class Facts(FrozenModel):
    """The base of every item's record: plain values and no words. `show --json` prints them."""

    # A kind's record reads that of any step, which may hold more. Where it is made, mypy checks the names.
    model_config = ConfigDict(extra="ignore", populate_by_name=True)


F = TypeVar("F", bound=Facts)


class Need(FrozenModel):
    """A step's request for input. It is stored, so staleness is known without loading the step."""

    kinds: tuple[str, ...]
    count: Literal["one", "optional", "every"] = "one"
    name: str | None = None
    output: str | None = None
    """One of a step's several results, such as the terrain's `slope`, whatever name it was given."""
    made_by: str | None = None
    """The step to run when the project lacks such an item."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """Settings that the item must have been made with, and is made with when it is lacking."""
    about: str | None = None
    """The name of the item that a person's corrections or decisions refer to."""
    use: Use | None = None
    """For `every` inventory: which of them count."""
    with_lines: bool = False
    """Only items that may hold lines, such as roads."""

    def find(self, items: Sequence["Item"]) -> list["Item"]:
        """Of several, take the first import or else the latest result; or what has superseded that."""
        found = [item for item in items if self._accepts(item)]
        if self.use:
            return inventories_for(self.use, found)
        if self.count == "every":
            return sorted(found, key=lambda item: item.name)
        line = [item for item in found if item.recipe is None][:1] or found[-1:]
        while heirs := [item for item in found if line[-1].name in item.supersedes and item not in line]:
            line.append(heirs[-1])
        return line[-1:]

    def _accepts(self, item: "Item") -> bool:
        made_with = item.recipe.settings if item.recipe else {}
        return (
            item.kind in self.kinds
            and self.name in (None, item.name)
            and self.output in (None, item.output)
            and self.about in (None, item.about)
            and not (
                self.with_lines
                and (item.facts.get("lines") == 0 or all(layer.is_raster for layer in item.layers))
            )
            and all(made_with.get(key) == value for key, value in self.settings.items())
        )


class Link(FrozenModel):
    need: Need
    found: dict[str, str]
    """The name and identity of each item that answered the need."""


class Recipe(FrozenModel):
    step: str
    name: str
    settings: dict[str, Any]
    seed: int
    inputs: dict[str, Link]

    @property
    def identity(self) -> str:
        found = {key: link.found for key, link in self.inputs.items()}
        return digest(self.step, self.settings, self.seed, found)


class Credit(FrozenModel):
    """Where a layer's data came from, in the user's words."""

    source: str = ""
    date: str = ""


class Item(FrozenModel):
    id: ItemId
    """Names the item's folder. A rerun writes a new folder and so has a new id."""
    name: str
    kind: str
    identity: str
    """Changes whenever the content does."""
    version: str
    created: str
    recipe: Recipe | None = None
    """None for what a person imported, drew or decided, which no step ever replaces."""
    output: str | None = None
    about: str | None = None
    supersedes: tuple[str, ...] = ()
    """The items that this one merges or is an edited copy of. Steps take it by default in their place."""
    held_out: bool = False
    """An inventory that has served as a test. Models learn from it only when told to."""
    origin: Stored = ""
    """The name of the file it was imported from, or else how a person made it."""
    credit: Credit = Credit()
    """No part of its identity. It lasts until another file takes the item's place."""
    layers: tuple[Layer, ...] = ()
    reads: tuple[ItemId, ...] = ()
    """The folders of other results from whose files its values are derived. They last as long as it does."""
    facts: dict[str, Any] = Field(default_factory=dict)
    """Its record as it is stored. Take it typed, with `read`."""
    notices: tuple[Stored, ...] = ()
    renamed: dict[str, str] = Field(default_factory=dict)
    """What the items that its files name have been renamed to since."""
    checksums: dict[str, str] = Field(default_factory=dict)
    """Of each file that is watched for changes."""
    spoilt: tuple[str, ...] = ()
    """The files of a result that are no longer as its step wrote them."""
    edited_elsewhere: str | None = None
    """When another program last edited its shapes; `unknown` for a raster."""

    @property
    def excerpt_of(self) -> set[str]:
        """The items of its own kind that a step made it from, and that it does not stand in for."""
        links = self.recipe.inputs.values() if self.recipe and not self.supersedes else ()
        return {name for link in links if link.need.kinds == (self.kind,) for name in link.found}

    def read(self, record: type[F]) -> F:
        try:
            return record.model_validate(self.facts)
        except ValidationError as error:
            raise ProjectError(
                tr(
                    "The project file is damaged at the entry '{entry}' of '{name}'. It may have been "
                    "edited by hand.",
                    entry=".".join(map(str, error.errors()[0]["loc"])),
                    name=self.name,
                ),
                tr(
                    "Restore the file from a backup, or remove '{name}' and make or import it again.",
                    name=self.name,
                ),
            ) from error
