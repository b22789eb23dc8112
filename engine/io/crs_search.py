"""Coordinate systems by the words that a field office knows, since it cannot look a code up."""

import re
from functools import cache

from pyproj.database import query_crs_info
from pyproj.enums import PJType

MOST_FOUND = 40
HEMISPHERES = {"n": "n|north|norte|utara", "s": "s|south|sur|selatan"}
FILLERS = {"zone", "zona", "huso"}


def systems_named(text: str) -> tuple[str, ...]:
    """Those with every word in their name or their area of use. WGS 84 comes first, as in a GPS."""
    wanted = _words(text)
    found = [label for label, words in _catalogue() if wanted and wanted <= words]
    return tuple(sorted(found, key=lambda label: (not label.startswith("WGS 84"), label))[:MOST_FOUND])


@cache
def _catalogue() -> list[tuple[str, set[str]]]:
    systems = query_crs_info("EPSG", [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS])
    return [
        (
            f"{one.name} (EPSG:{one.code})",
            _words(one.name) | _places(one.area_of_use and one.area_of_use.name),
        )
        for one in systems
        if "Grid System" not in (one.projection_method_name or "")  # These stand for all zones at once.
    ]


def _places(area: str | None) -> set[str]:
    """Without the numbers of its bounds, which would pass for zones."""
    return set(re.findall(r"[^\W\d_]{3,}", (area or "").casefold()))


def _words(text: str) -> set[str]:
    """'WGS84 UTM17 south' and 'WGS 84 / UTM zone 17S' give the same."""
    text = text.casefold()
    for letter, names in HEMISPHERES.items():
        text = re.sub(rf"(\d+)\s*(?:{names})\b", rf"\1 \1{letter}", text)
    return set(re.findall(r"\d+[ns]\b|\d+|[^\W\d_]+", text)) - FILLERS
