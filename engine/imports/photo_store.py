"""Photos live in the folder of their inventory, and its field `photos` names them."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from engine.inventory.fields import PHOTOS, photo_names
from engine.io.photos import open_photo
from engine.project.safe_writes import replace_file

STORED_NAME = re.compile(r"[\w-]*-[0-9a-f]{10}\.[a-z]+")


def store_photo(source: Path, folder: Path) -> str:
    """Copy a photo in, under its own name and a mark of its content, since cameras repeat their names."""
    with open_photo(source) as image:
        ending = "jpg" if image.format in ("JPEG", "MPO") else str(image.format).lower()
        content = source.read_bytes()
    stem = re.sub(r"[^\w-]+", "-", source.stem)[:40]
    name = f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}.{ending}"
    if not (folder / name).exists():
        replace_file(folder / name, content)
    return name


def photo_path(folder: Path, name: str) -> Path | None:
    """None where the name is not one of ours, as in a field that came with the user's file."""
    path = folder / name
    return path if STORED_NAME.fullmatch(name) and path.is_file() and not path.is_symlink() else None


def carry_photos(landslides: pd.DataFrame, folders: Sequence[Path], target: Path) -> None:
    for field in (field for field in landslides.columns if field.casefold() == PHOTOS):
        for name in {name for value in landslides[field].dropna() for name in photo_names(value)}:
            if source := next(filter(None, (photo_path(folder, name) for folder in folders)), None):
                shutil.copyfile(source, target / name)
