"""The base of all that is checked as it is read: settings, records, styles and saved models."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class FrozenModel(BaseModel):
    # A command uses few of the models, so each is built when it is first needed.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def model_rebuild(cls, **options: Any) -> bool | None:
        """pydantic would keep the local variables of whoever needs it first, and a step's hold whole rasters."""
        options["_parent_namespace_depth"] = 0
        return super().model_rebuild(**options)
