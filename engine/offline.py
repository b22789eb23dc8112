"""Nothing goes to the network, whatever address a file names. `engine.io.drivers` unloads the web services too.

GDAL and netCDF fetch only through libcurl, which gives up on this proxy before it looks up or connects to anything.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_PROXIES = ("GDAL_HTTP_PROXY", "GDAL_HTTPS_PROXY", "http_proxy", "https_proxy", "all_proxy")
_OFFLINE = {
    **dict.fromkeys(_PROXIES, "offline://"),
    **dict.fromkeys(("no_proxy", "NO_PROXY", "GDAL_SKIP")),
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "GDAL_VRT_ENABLE_PYTHON": "NO",
    "PROJ_NETWORK": "OFF",
}
_AS_STARTED = {name: os.environ.get(name) for name in _OFFLINE}


def go_offline() -> None:
    _set_environment(_OFFLINE)


@contextmanager
def users_network_settings() -> Iterator[None]:
    """Hold this while starting another program, such as a browser or a GIS, which inherits the environment."""
    _set_environment(_AS_STARTED)
    try:
        yield
    finally:
        go_offline()


def _set_environment(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
