"""What can be said about a factor's classes."""

import re

from pydantic import field_validator

from engine.errors import InputError
from engine.project import Need, Project
from engine.text import msg, tr
from engine.training.edited import FACTOR_KINDS, edit_of, factor_need
from engine.workflow.names import MAX_LENGTH
from engine.workflow.settings import Settings, setting

MOST_LIMITS = 49
AS_IT_IS = msg("unchanged")


class ClassEdit(Settings):
    class_: str = setting(
        ...,
        msg("Class"),
        msg(
            "Its label or code in the original. For a measured factor, give its number: the lowest class is 1."
        ),
    )
    label: str | None = setting(
        None, msg("Label"), msg("Classes with the same label are merged."), unset=AS_IT_IS
    )
    colour: str | None = setting(None, msg("Colour"), msg("Such as #44bb99."), unset=AS_IT_IS)

    @field_validator("class_", "label")
    @classmethod
    def _tidy(cls, text: str | None) -> str | None:
        return text and " ".join(text.split())

    @field_validator("colour")
    @classmethod
    def _is_colour(cls, colour: str | None) -> str | None:
        if colour and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise ValueError(tr("Write a colour like #44bb99."))
        return colour and colour.lower()


class ClassifySettings(Settings):
    factor: str | None = setting(
        None, msg("Factor"), msg("The factor to edit."), kinds=FACTOR_KINDS, unset=msg("required")
    )
    limits: tuple[float, ...] = setting(
        (),
        msg("Class limits"),
        msg("For a measured factor: the values at which a new class begins."),
        unset=msg("none"),
    )
    classes: tuple[ClassEdit, ...] = setting(
        (),
        msg("Classes"),
        msg("New labels and colours. A class that is not listed does not change."),
        unset=msg("none"),
    )

    @field_validator("limits")
    @classmethod
    def _rising(cls, limits: tuple[float, ...]) -> tuple[float, ...]:
        if len(limits) > MOST_LIMITS or any(abs(limit) > 1e30 for limit in limits):
            raise ValueError(tr("Give at most {most} limits, within the factor's values.", most=MOST_LIMITS))
        return tuple(sorted(set(limits)))


def inputs(project: Project, settings: ClassifySettings) -> dict[str, Need]:
    if settings.factor is None:
        raise InputError(tr("No factor was chosen."), tr("Name the factor to edit."), field="factor")
    if (item := project.get(settings.factor)) and item.kind in FACTOR_KINDS and item.supersedes:
        raise InputError(
            tr("'{name}' is already an edited version.", name=item.name),
            tr("Edit its original, '{name}', again.", name=item.supersedes[0]),
            field="factor",
        )
    return {"factor": factor_need(project, settings.factor)}


def result_name(project: Project, settings: ClassifySettings) -> str:
    """A factor has one edit, which each new one replaces."""
    factor = settings.factor or ""
    earlier = edit_of(project, factor)
    return earlier.name if earlier else project.free_name(f"{factor[: MAX_LENGTH - 13]} (edited)")
