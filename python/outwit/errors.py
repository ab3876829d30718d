"""The exceptions of outwit's own. Any other bad argument raises `ValueError` or `TypeError`."""

from collections.abc import Sequence
from typing import Any


class LevelError(ValueError):
    """A level's text is wrong at `line` and `column`, which count from 1."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(message, line, column)
        self.line, self.column = line, column

    def __str__(self) -> str:
        return str(self.args[0])


class LimitError(RuntimeError):
    """A limit ended work that has no result for "unknown".

    `stopped_by` names the limit. From `generate`, `levels` has those that were made before it.
    """

    def __init__(self, message: str, stopped_by: str, levels: Sequence[Any] = ()) -> None:
        super().__init__(message, stopped_by)
        self.stopped_by, self.levels = stopped_by, list(levels)

    def __str__(self) -> str:
        return str(self.args[0])
