"""The ways in which loops are compiled, and where the compiled code is kept."""

import gzip
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba.core import caching, compiler, serialize, sigutils
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from engine.fingerprint import fingerprint
from engine.processors import best_level, level_variables

SHIPPED = Path(__file__).parents[1] / "resources" / "kernels"
"""The installers fill it. It is only read."""
CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("Scarpline", appauthor=False) / "kernels")

if "NUMBA_CPU_NAME" not in os.environ and (_level := best_level(llvmlite.binding.get_host_cpu_features())):
    os.environ |= level_variables(_level)
    numba.core.config.reload_config()

_njit: Any = numba.njit

inner = _njit(
    error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False
)
"""Called from kernels only. It cannot allocate, and so pays for no reference counts."""


def kernel(function: Callable[..., Any], **options: bool) -> Any:
    """Compile on first use and keep the result on disk. It releases the GIL and checks no bounds."""
    compiled = _njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = KernelFiles(compiled)
    return compiled


lean_kernel = partial(kernel, _nrt=False)
"""A kernel that, like `inner`, cannot allocate and pays for no reference counts."""


class KernelFiles(caching.NullCache):
    """One file a signature, named after all that went into it, so that it holds at any path.

    Numba's own cache must be writable, is tied to a folder, and watches only the kernel's own source file.
    """

    def __init__(self, compiled: Any) -> None:
        self._kernel = compiled

    @cached_property
    def _code(self) -> str:
        versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
        saving = KernelFiles.save_overload.__code__
        return fingerprint((self._kernel, versions, saving, os.environ.get("NUMBA_BOUNDSCHECK")))

    def name(self, signature: Any) -> str:
        arguments = tuple(map(str, sigutils.normalize_signature(signature)[0]))
        processor = self._kernel.targetctx.codegen().magic_tuple()
        return f"{self._kernel.__name__}-{fingerprint((self._code, arguments, processor))[:24]}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # All that compiled code needs. The compiler's own tables are slow to load.
        for folder in (SHIPPED, CACHE):
            try:
                content = pickle.loads(gzip.decompress((folder / self.name(signature)).read_bytes()))
            except (OSError, EOFError, zlib.error):  # Missing, half written, or damaged by a power cut.
                continue
            return compiler.CompileResult._rebuild(context, *content)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """A full disk costs another compilation, and not the job."""
        if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        *parts, environments = compiled._reduce()
        # Loading one imports its module, and numba's module of array functions then loads SciPy. Few hold anything.
        needed = tuple(environment for environment in environments if environment.consts)
        # Only for its checksum: the installers pack tighter.
        content = gzip.compress(serialize.dumps((*parts, needed)), compresslevel=0, mtime=0)
        with suppress(OSError):
            CACHE.mkdir(parents=True, exist_ok=True)
            (CACHE / self.name(signature)).write_bytes(content)
