"""A hash of all that numba compiles into a kernel: its code, its constants, and the functions that it calls."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import _Intrinsic, is_jitted


def fingerprint(value: object) -> str:
    return hashlib.sha256(repr(list(_parts(value, (), []))).encode()).hexdigest()


def calls(kernel: object) -> list[object]:
    """Its own function, and those that it calls, however indirectly."""
    seen: list[object] = []
    list(_parts(kernel, (), seen))
    return [found for found in seen if isinstance(found, FunctionType)]


def _parts(value: Any, names: tuple[str, ...], seen: list[object]) -> Iterator[object]:
    """`names` are those that the calling function uses, and so the members that it can take from a module."""
    if isinstance(value, tuple | list):
        yield type(value).__name__, getattr(value, "_fields", len(value))
        for member in value:
            yield from _parts(member, names, seen)
    elif isinstance(value, np.ndarray):
        yield str(value.dtype), value.shape, value.strides, value.tobytes()
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames
        yield from _parts(value.co_consts, names, seen)
    elif is_jitted(value):
        yield sorted(value.targetoptions.items()), value.locals
        yield from _function(value.py_func, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if _is_ours(value.__name__) and (value, names) not in seen:
            seen.append((value, names))
            yield from _members(vars(value), names, seen)
    elif isinstance(value, _Intrinsic):
        # The types that it makes, and their operators, are registered elsewhere in its module.
        yield value._name, inspect.getsource(sys.modules[value._defn.__module__])
    elif isinstance(value, FunctionType) and _is_ours(value.__module__):
        yield from _function(value, seen)
    elif isinstance(value, type | FunctionType):
        members = getattr(value, "_fields", ()), getattr(value, "__members__", ())
        yield value.__module__, value.__qualname__, members
    else:
        yield repr(sorted(value) if isinstance(value, frozenset) else value)


def _function(function: Any, seen: list[object]) -> Iterator[object]:
    yield function.__module__, function.__qualname__
    if function not in seen:
        seen.append(function)
        names = tuple(_names(function.__code__))
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        yield from _parts((function.__code__, function.__defaults__, enclosed), names, seen)
        yield from _members(function.__globals__, names, seen)


def _members(space: dict[str, object], names: tuple[str, ...], seen: list[object]) -> Iterator[object]:
    return _parts([space[name] for name in names if name in space], names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "engine"
