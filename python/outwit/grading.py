"""Grading many answers."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from .options import Limits, Rules, spelled
from .results import Grade

if TYPE_CHECKING:
    from typing_extensions import Unpack

FIELDS = ("id", "text", "puzzle", "level", "moves")


def grade(
    answers: Iterable[Mapping[str, Any]], *, rules: Rules | None = None, **limits: Unpack[Limits]
) -> list[Grade]:
    """Grades answers as `outwit check --batch` does. The limits apply to each.

    An answer has a level's `text` and the `moves`, and may have an `id`, a `puzzle` and a `level`.
    """
    source, within = _native.Source(None, None, spelled(rules)), _native.Limits(**limits)
    lines = enumerate(map(json_line, answers), 1)
    return [Grade.of(source.grade(line, number, True, within)) for number, line in lines]


def json_line(answer: Mapping[str, Any]) -> str:
    if not isinstance(answer, Mapping):
        raise TypeError("answers are a list of dicts, each with `text` and `moves`")
    fields = {name: answer[name] for name in FIELDS if name in answer}
    return json.dumps(fields, ensure_ascii=False, default=str).encode(errors="replace").decode()
