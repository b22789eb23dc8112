"""An office's classes as a file, which `--classes` and the window read again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from engine.exports.delivery import delivering
from engine.io.spreadsheet import write_csv
from engine.progress import SILENT
from engine.steps.zoning.settings import SchemeClass


def as_rows(scheme: Sequence[SchemeClass]) -> list[dict[str, Any]]:
    return [
        {"name": str(one.label), "share": one.share, "colour": one.colour, "advice": str(one.advice)}
        for one in scheme
    ]


def write_classes(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    with delivering(path, overwrite=True, is_folder=False, progress=SILENT) as delivery:
        write_csv(delivery.folder / path.name, pd.DataFrame(rows))
