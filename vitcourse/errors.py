"""Errors that a reader is meant to act on: one sentence with the cause and the cure."""

from collections.abc import Collection


class OneLine(Exception):
    """An exception that Jupyter shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class CourseError(OneLine, ValueError):
    """The input cannot be used as it is."""


class Unavailable(CourseError):
    """A data set or a checkpoint could not be downloaded."""


def require_known(kind: str, name: object, known: Collection[str]) -> None:
    """Refuse a name that is not in `known`, and list the ones that are."""
    if name not in known:
        raise CourseError(f"There is no {kind} called {name!r}: choose from {', '.join(known)}.")
