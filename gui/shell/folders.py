"""Where new projects go."""

from itertools import count
from pathlib import Path

from platformdirs import user_documents_path


def projects_folder() -> Path:
    documents = user_documents_path()
    return (documents if documents.is_dir() else Path.home()) / "Scarpline"


def unused_folder(wanted: Path) -> Path:
    candidates = (wanted.with_name(f"{wanted.name} {n}") if n > 1 else wanted for n in count(1))
    return next(folder for folder in candidates if not folder.exists())
