"""Errors that a reader is meant to act on: one sentence with the cause and the cure."""

from collections.abc import Collection


def with_notes(error: BaseException) -> str:
    return "\n".join([str(error), *getattr(error, "__notes__", ())])


def briefly(error: BaseException) -> list[str]:
    """What Jupyter shows in place of a traceback."""
    return [f"{type(error).__name__}: {with_notes(error)}"]


class OneLine(Exception):
    """An exception that Jupyter shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return briefly(self)


class CourseError(OneLine, ValueError):
    """The input cannot be used as it is."""


class Unavailable(CourseError):
    """A data set or a checkpoint could not be downloaded."""


def require_known(kind: str, name: object, known: Collection[str]) -> None:
    """Refuse a name that is not in `known`, and list the ones that are."""
    if name not in known:
        raise CourseError(f"There is no {kind} called {name!r}: choose from {', '.join(known)}.")
