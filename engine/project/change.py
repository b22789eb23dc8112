"""New items are written aside as drafts, and enter the project together or not at all."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from engine import __version__
from engine.progress import SILENT, Progress
from engine.project.checksums import checksums, content_hash
from engine.project.items import Facts, Item, Recipe, digest
from engine.project.safe_writes import flush
from engine.project.style import Layer
from engine.text import Phrase, Stored


@dataclass
class Draft:
    """An item in the making: write files to `path(...)` and fill in the fields, as on `Item`."""

    folder: Path
    name: str
    kind: str
    recipe: Recipe | None = None
    output: str | None = None
    about: str | None = None
    supersedes: tuple[str, ...] = ()
    origin: Stored = ""
    layers: list[Layer] = field(default_factory=list)
    reads: tuple[str, ...] = ()
    record: Facts | None = None
    notices: list[Phrase] = field(default_factory=list)

    def path(self, file: str) -> Path:
        return self.folder / file

    def finish(self, progress: Progress = SILENT) -> Item:
        files = sorted(self.folder.iterdir())
        for path in (*files, self.folder):
            flush(path, progress)
        hashes = {} if self.recipe else {path: content_hash(path) for path in files}
        facts = self.record.model_dump(mode="json", by_alias=True) if self.record else {}
        # An import's record holds what was chosen for it, such as the field that names its districts.
        source = [self.recipe.identity, __version__] if self.recipe else [*hashes.values(), facts]
        described = {key: value for key, value in vars(self).items() if key not in ("folder", "record")}
        return Item(
            id=self.folder.name,
            identity=digest(source, self.kind, self.output, facts.get("classes")),
            version=__version__,
            created=datetime.now().astimezone().isoformat(timespec="seconds"),
            checksums=checksums(files, hashes),
            facts=facts,
            **described,
        )


@dataclass
class Change:
    scratch: Path
    """For temporary files, on the project's own drive; deleted when the change ends."""
    drafts: list[Draft] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)

    def draft(self, name: str, kind: str, **fields: Any) -> Draft:
        """Begin an item. It takes the place of any item of the same name."""
        folder = self.scratch / f"{kind}-{secrets.token_hex(4)}"
        folder.mkdir()
        self.drafts.append(Draft(folder, name, kind, **fields))
        return self.drafts[-1]
