"""Finding and reading the network's weights. The program never downloads them."""

import hashlib
import json
import os
import shutil
from functools import lru_cache
from pathlib import Path

import numpy as np
from platformdirs import user_data_path

from engine.detection.network import ImageNetwork
from engine.errors import InputError
from engine.text import tr
from resources import FOLDER

WEIGHTS_FILE, MODEL = "model.safetensors", "timm/resnet18.a1_in1k"
_USED = "conv1.", "bn1.", "layer1.", "layer2.", "layer3."
_SHA256 = "510133c391747d494832246caab9ab52528ca476fc16c4fd0ce77ce48c916deb"
"""Of the tensors that are used. Detectors mean nothing with any others."""
_LARGEST = 100_000_000


def weights_file() -> Path | None:
    """In the folder that `SCARPLINE_WEIGHTS` names; or else the user's copy, or the one that came with the program."""
    named = os.environ.get("SCARPLINE_WEIGHTS")
    folders = [Path(named)] if named else [_users_folder(), FOLDER / "models" / "resnet18"]
    return next((file for folder in folders if (file := folder / WEIGHTS_FILE).is_file()), None)


def load_network() -> ImageNetwork | None:
    file = weights_file()
    return _read(file, file.stat().st_mtime_ns) if file else None


def adopt_weights(folder: Path) -> None:
    """Keep a copy of the weights in `folder`, for all of this user's projects."""
    _read.__wrapped__(folder / WEIGHTS_FILE, 0)
    _users_folder().mkdir(parents=True, exist_ok=True)
    copy = shutil.copyfile(folder / WEIGHTS_FILE, _users_folder() / "unfinished")
    copy.replace(_users_folder() / WEIGHTS_FILE)


def _users_folder() -> Path:
    return user_data_path("Scarpline", appauthor=False) / "resnet18"


@lru_cache(1)
def _read(file: Path, _changed: int) -> ImageNetwork:
    """A safetensors file is the length of a JSON header, that header, and the tensors' bytes."""
    try:
        with file.open("rb") as opened:
            content = opened.read(_LARGEST)
        start = 8 + int.from_bytes(content[:8], "little")
        tensors, digest = {}, hashlib.sha256()
        for name, entry in sorted(json.loads(content[8:start]).items()):
            if name.startswith(_USED) and entry["dtype"] == "F32":
                first, last = entry["data_offsets"]
                digest.update(values := content[start + first : start + last])
                tensors[name] = np.frombuffer(values, "<f4").reshape(entry["shape"])
        if digest.hexdigest() == _SHA256:
            return ImageNetwork(tensors)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    raise InputError(
        tr("{path} is missing or damaged, or it holds the weights of another network.", path=file),
        tr("Use the file {file} of the model {model}.", file=WEIGHTS_FILE, model=MODEL),
    )
