"""Which of an image's bands is which."""

import re
from collections.abc import Sequence

import numpy as np

from engine.detection.cloud_bands import cloud_band_kind

COLOURS = ("blue", "green", "red", "nir")
_WORDS = {
    "blue": "(?<!coastal.)blue|^b$",
    "green": "green(?!.?[i1]$)|^g$",
    "red": "(?<!infra.)red(?!.?edge)|^r$",
    "nir": r"nir(?!.?09)\d*|near.?(infra.?red|ir)|^infra.?red$|^n$",
}
_NO_COLOUR = re.compile(
    r"(?<![a-z])(swir|thermal|lwir|pan|coastal|yellow|red.?edge|qa|bqa|msk|udm|aot|wvp|ndvi|alpha)(?![a-z])"
)
_NUMBER = re.compile(r"(?<![a-z0-9])b(\d\d?a?)(?![a-z0-9])")

# The numbers of `COLOURS`.
_SENTINEL, _LANDSAT_8, _LANDSAT_5 = (2, 3, 4, 8), (2, 3, 4, 5), (1, 2, 3, 4)
_PLANETSCOPE, _WORLDVIEW = (2, 4, 6, 8), (2, 3, 5, 7)
_SENSORS = (
    (r"l[co]0?[89]|landsat.?[89]|l30|st_b10", (_LANDSAT_8,)),
    (r"l[te]0?[457]|landsat.?[457]|st_b6", (_LANDSAT_5,)),
    (r"sr_b\d|qa_pixel", (_LANDSAT_8, _LANDSAT_5)),
    (r"b0\d|b8a|b12|scl|qa60|s2[abc]|sentinel.?2", (_SENTINEL,)),
)
"""Words that name a sensor, the surest first."""
_MOST_CODES = 16
"""A band with no more values than this holds classes, not light."""


def identify_bands(
    labels: Sequence[str], samples: Sequence[np.ndarray], file_name: str = ""
) -> dict[str, int]:
    """The number, from 1, of each of `COLOURS` that the bands' labels or else their values show."""
    labels = [label.lower().strip() for label in labels]
    cells = np.array([sample.ravel() for sample in samples])
    cells = cells[:, np.isfinite(cells).all(axis=0)]
    coded = [len(np.unique(band)) <= _MOST_CODES for band in cells]
    usable = [i for i, label in enumerate(labels) if not cloud_band_kind(label)]
    named = {i: colour for i in usable if (colour := _colour(labels[i]))}
    # Of two near-infrared bands the first is the usual one. Two of another colour come from a place's name.
    found = {
        colour: i
        for i, colour in reversed(named.items())
        if colour == "nir" or list(named.values()).count(colour) == 1
    }
    # A word in every label names the place.
    light = [i for i in usable if not _NO_COLOUR.search(labels[i])] or usable
    light = [i for i in light if all(coded) or not coded[i]]
    numbered = {match[-1].lstrip("0"): i for i in usable if (match := _NUMBER.findall(labels[i]))}
    numbered = numbered if len(numbered) > 1 else {}
    if "red" in found and ("nir" in found or "green" in found):
        if len(labels) == 4 and 3 in light and 3 not in [*named, *numbered.values()]:
            found.setdefault("nir", 3)
    elif numbered:
        lit = {number: i for number, i in numbered.items() if all(coded) or not coded[i]}
        found = _by_numbers(lit, cells, " ".join([file_name.lower(), *labels]))
    else:
        found = _by_values(light, cells)
    return {colour: i + 1 for colour, i in found.items()}


def _colour(label: str) -> str | None:
    # The last word decides, since a place may be called Red River.
    words = [
        (match.end(), -match.start(), colour)
        for colour, word in _WORDS.items()
        for match in re.finditer(f"(?<![a-z])({word})(?![a-z])", label)
    ]
    return max(words)[2] if words else None


def _by_numbers(bands: dict[str, int], cells: np.ndarray, words: str) -> dict[str, int]:
    """B4 is red to Sentinel-2 and Landsat 8, and near-infrared to Landsat 5. If no word says which, the values do."""
    if "8a" in bands:
        bands = {"8": bands["8a"]} | bands
    sensors = next(
        (found for word, found in _SENSORS if re.search(f"(?<![a-z0-9])({word})(?![a-z0-9])", words)), None
    )
    counted = [bands.get(str(number), -1) for number in range(1, len(bands) + 1)]
    # Numbers that just count from 1 may be no sensor's.
    if not sensors and -1 not in counted and (found := _by_values(counted, cells, [_PLANETSCOPE])):
        return found
    readings = []
    for sensor in sensors or (_SENTINEL, _LANDSAT_8, _LANDSAT_5):
        found = {colour: bands[str(n)] for colour, n in zip(COLOURS, sensor, strict=True) if str(n) in bands}
        in_doubt = sensor == _LANDSAT_5 and sensors != (_LANDSAT_5,)
        if not in_doubt or (
            _red_edge(found, cells) > 0 and _together(cells)[found["red"], found["nir"]] < 0.7
        ):
            readings.append(found)
    return max(readings, key=lambda found: _red_edge(found, cells))


def _red_edge(found: dict[str, int], cells: np.ndarray) -> float:
    """The step up from red to near-infrared. Leaves make it the largest between any two bands."""
    if "red" not in found or "nir" not in found:
        return 0
    return float(np.median(cells[found["nir"]]) - np.median(cells[found["red"]]))


def _together(cells: np.ndarray) -> np.ndarray:
    """The bands' correlations, without the clouds, which are bright in all."""
    brightness = cells.sum(axis=0)
    with np.errstate(all="ignore"):
        return np.corrcoef(cells[:, brightness <= np.quantile(brightness, 0.95)])


def _by_values(
    bands: list[int], cells: np.ndarray, of_eight: Sequence[tuple[int, ...]] = (_PLANETSCOPE, _WORLDVIEW)
) -> dict[str, int]:
    if len(bands) == 8:
        readings = [
            {colour: bands[n - 1] for colour, n in zip(COLOURS, sensor, strict=True)} for sensor in of_eight
        ]
        found = max(readings, key=lambda found: _red_edge(found, cells))
        blue, _, red, nir = np.median(cells[list(found.values())], axis=1)
        # In a stack of another sensor's bands, this red is already infrared.
        return found if nir > red and red - blue < nir - red else {}
    if not 2 <= len(bands) <= 4:
        return {}
    low, middle, high = np.quantile(cells[bands], [0.05, 0.5, 0.95], axis=1)
    brightest, spread = int(middle.argmax()), high - low
    if len(bands) == 2:
        return {"red": bands[1 - brightest], "nir": bands[brightest]}
    # Visible bands rise and fall together. A bright band that does not is near-infrared.
    together = _together(cells[bands])
    visible = [i for i in range(len(bands)) if i != brightest]
    # On a coast blue does the same, but unlike near-infrared it is not the brightest on pale ground too.
    pale = np.median(cells[bands][:, cells[bands[1]] >= np.quantile(cells[bands[1]], 0.8)], axis=1)
    may_be_infrared = brightest == 0 or brightest == 2 == pale.argmax()
    apart = may_be_infrared and together[brightest, 1] < 0.5 < together[visible[0], visible[1]]
    if len(bands) == 4:
        nir = 0 if apart and brightest == 0 else 3
        first, green, last = (i for i in range(4) if i != nir)
        # Soil and leaves differ more in red than in blue.
        red, blue = (first, last) if spread[first] >= spread[last] else (last, first)
        return {"red": bands[red], "green": bands[green], "blue": bands[blue], "nir": bands[nir]}
    if not apart:
        return dict(zip(("red", "green", "blue"), bands, strict=True))
    red, green = visible[::-1] if brightest == 2 else visible
    return {"red": bands[red], "green": bands[green], "nir": bands[brightest]}
