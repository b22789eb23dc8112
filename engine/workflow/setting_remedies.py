"""What to do about each kind of value that pydantic refuses. Its own messages are English, and for programmers."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import ErrorDetails

from engine.text import tr
from engine.text.typed import UnclearNumber


def remedy_for(error: ErrorDetails, choices: Sequence[Any]) -> str:
    if isinstance(error["input"], UnclearNumber):
        return error["input"].remedy
    context = error.get("ctx", {})
    match error["type"]:
        case "value_error":  # One of our own validators, which has worded it.
            return str(context["error"])
        case "greater_than_equal":
            return tr("It should be at least {limit:,.10g}.", limit=context["ge"])
        case "less_than_equal":
            return tr("It should be at most {limit:,.10g}.", limit=context["le"])
        case "literal_error":
            return tr("Choose {choices:or}.", choices=[str(choice) for choice in choices])
        case "int_parsing" | "int_type" | "int_from_float" | "int_parsing_size":
            return tr("It should be a whole number.")
        case "float_parsing" | "float_type" | "finite_number":
            return tr("It should be a number, such as 1500 or 0.5.")
        case "bool_parsing" | "bool_type":
            return tr("Choose {choices:or}.", choices=["yes", "no"])
        case "string_type" | "string_unicode":
            return tr("It should be text.")
        case "tuple_type":
            return tr("It should be a list.")
        case "model_type":
            return tr("It should be a row of named values.")
    return tr("Choose another value.")
