"""Problems that a user can understand and mend."""


class ScarplineError(Exception):
    """A cause and its remedy, in plain words.

    `field` names the setting or import option at fault, so that the window can show the problem
    beside it and the command line can name the option. `choices` are values that would do.
    """

    def __init__(
        self, cause: str, remedy: str = "", *, field: str | None = None, choices: tuple[str, ...] = ()
    ) -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause, self.remedy, self.field, self.choices = cause, remedy, field, choices

    def __reduce__(self) -> tuple[object, ...]:
        """From a worker process it comes back as it is, whatever a subclass's constructor takes."""
        return Exception.__new__, (type(self), *self.args), self.__dict__


class InputError(ScarplineError):
    """A file, a setting or the data as a whole cannot be used as given."""


class ProjectError(ScarplineError):
    """The project folder cannot be read or written."""


class LimitError(ScarplineError):
    """The job is past a stated limit, or past this machine's memory or disk."""


class Cancelled(Exception):
    """The user asked a job to stop."""
