"""GDAL's own functions, for what its Python packages lack or do with the GIL held. ctypes releases it."""

import ctypes
from ctypes import c_char_p, c_void_p
from pathlib import Path
from typing import Any


class GdalLibrary:
    """rasterio and pyogrio each bring one."""

    def __init__(self, extension: str) -> None:
        """`extension` is the file of one of the package's compiled modules."""
        package = Path(extension).parent
        # Windows finds a function only in the library that defines it. Linux also searches those that it loads.
        on_windows = package.with_suffix(".libs").glob("gdal*.dll")
        self.functions = ctypes.CDLL(str(next(on_windows, extension)))

    def call(self, name: str, returns: Any, *arguments: Any) -> Any:
        function = self.functions[name]
        function.restype = returns
        result = function(*(each.encode() if isinstance(each, str) else each for each in arguments))
        if returns is c_char_p:
            return (result or b"").decode(errors="replace")
        return c_void_p(result) if returns is c_void_p else result
