"""Fetch the weights of the network that detection uses. This needs nothing but Python."""

import hashlib
import http.client
import json
import sys
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
FOLDER = HERE.parent / "resources" / "models" / "resnet18"
WEIGHTS, NOTICE = FOLDER / "model.safetensors", FOLDER / "LICENSE.txt"
URL = "https://huggingface.co/timm/resnet18.a1_in1k/resolve/main/model.safetensors"
SHA256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"
# Detection stops after the third stage, which leaves a quarter of the file.
USED = ("conv1.", "bn1.", "layer1.", "layer2.", "layer3.")
KEPT_SHA256 = "368af63d93a7e6c3a4698562a5462b4f2b75c971b0d0cf76e108dd02c587d546"
CREDIT = """ResNet-18, trained on ImageNet-1k by Ross Wightman: https://huggingface.co/timm/resnet18.a1_in1k
Wightman, Touvron and Jégou (2021), ResNet strikes back, arXiv:2110.00476. He and others (2016), arXiv:1512.03385.
Changed from the published file: the last stage and the classifier are left out. The licence follows.
"""


def fetch() -> None:
    """Put the weights and their licence in `FOLDER`, unless they are there. Raises `OSError` if that fails."""
    if NOTICE.exists() and WEIGHTS.exists() and _hash(WEIGHTS.read_bytes()) == KEPT_SHA256:
        return
    try:
        with urllib.request.urlopen(URL, timeout=60) as response:
            published = response.read()
    except http.client.HTTPException as error:
        raise OSError(f"The download broke off: {error!r}") from error
    if _hash(published) != SHA256:
        raise OSError(f"{URL} is not the expected file: its SHA-256 differs.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    NOTICE.write_text(CREDIT + (HERE / "notices" / "Apache-2.0.txt").read_text("utf-8"), "utf-8")
    WEIGHTS.write_bytes(used_part(published))


def fetch_if_possible() -> None:
    try:
        fetch()
    except OSError as error:
        print(f"The network's weights could not be fetched: {error}", file=sys.stderr)
        print("Detection will use colour and texture alone. Run the set-up again to retry.", file=sys.stderr)


def used_part(published: bytes) -> bytes:
    """A safetensors file is the length of a JSON header, that header, and the tensors' bytes."""
    start = 8 + int.from_bytes(published[:8], "little")
    header, body = {}, bytearray()
    for name, entry in sorted(json.loads(published[8:start]).items()):
        if name.startswith(USED) and entry["dtype"] == "F32":
            first, last = entry["data_offsets"]
            header[name] = entry | {"data_offsets": [len(body), len(body) + last - first]}
            body += published[start + first : start + last]
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text + body


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


if __name__ == "__main__":
    if "--optional" in sys.argv:
        fetch_if_possible()
    else:
        fetch()
