"""The exceptions that the engine raises."""


class Error(Exception):
    """``str(error)`` is the program's whole message. Where it has a place, lines and columns count from 1."""

    __module__ = "docalc"
    cause: str = ""
    help: str = ""
    file: str | None = None
    line: int | None = None
    column: int | None = None


class InputError(Error, ValueError):
    """The input is wrong, and can be mended: the program's exit code 2."""

    __module__ = "docalc"


class Undecided(Error):
    """The input does not settle the question, or a budget ran out: the program's exit code 3."""

    __module__ = "docalc"
