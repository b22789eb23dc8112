"""`record FILE` notes the types that the kernels are called with, and `compile FILE FOLDER` compiles them."""

import pickle
import pkgutil
import shutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from numba.extending import is_jitted

import engine
from engine.fingerprint import calls
from engine.kernels import CACHE, KernelFiles

Kernels = dict[tuple[str, str], Any]


def record(listing: Path) -> None:
    from engine.example.self_test import checks
    from engine.progress import SILENT

    modules = [import_module(found.name) for found in pkgutil.walk_packages(engine.__path__, "engine.")]
    for module in modules:
        getattr(module, "warm_up", lambda: None)()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for _, check in checks(Path(scratch) / "project", Path(scratch), SILENT):
            check()
    kernels = kernels_in(modules)
    if unused := never_run(kernels):
        sys.exit(f"Users would wait for these kernels. Run them in a warm_up or in the self-test: {unused}")
    listing.write_bytes(pickle.dumps({name: kernel.signatures for name, kernel in kernels.items()}))


def kernels_in(modules: list[ModuleType]) -> Kernels:
    return {
        (module.__name__, name): value
        for module in modules
        for name, value in vars(module).items()
        if is_jitted(value) and isinstance(value._cache, KernelFiles) and value.__module__ == module.__name__
    }


def never_run(kernels: Kernels) -> str:
    """A kernel that another calls is compiled into that one."""
    reached = {called for kernel in kernels.values() if kernel.signatures for called in calls(kernel)}
    return ", ".join(".".join(name) for name, kernel in kernels.items() if kernel.py_func not in reached)


def compile_into(listing: Path, folder: Path) -> None:
    for (module, name), signatures in pickle.loads(listing.read_bytes()).items():
        kernel = getattr(import_module(module), name)
        for signature in signatures:
            kernel.compile(signature)
            shutil.copy(CACHE / kernel._cache.name(signature), folder)


if __name__ == "__main__":
    action: Any = {"record": record, "compile": compile_into}[sys.argv[1]]
    action(*map(Path, sys.argv[2:]))
