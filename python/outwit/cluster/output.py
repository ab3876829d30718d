"""A file of results, from which a stopped run goes on.

Each line has a field `resume`: the format's version, a digest of the work that gave the line, and
whatever else that work needs in order to go on, with colons between them.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

VERSION = "1"

Path = str | os.PathLike[str]
# A line without its line break, and what a summary counts it as.
Line = tuple[str, str]


def digest(*work: object) -> str:
    return hashlib.blake2b(json.dumps(work, sort_keys=True).encode(), digest_size=6).hexdigest()


def finished(line: str, *resume: object) -> Line:
    """Adds `resume` to a JSON object, and leaves its other fields as they are."""
    mark = ":".join(map(str, (VERSION, *resume)))
    # JSON lets these control characters stand, but a terminal would obey them.
    line = re.sub("[\x7f-\x9f]", lambda it: f"\\u{ord(it[0]):04x}", line)
    return f'{line[:-1]},"resume":"{mark}"}}', _kind(json.loads(line))


def _kind(fields: dict[str, Any]) -> str:
    if "verdict" in fields:
        return str(fields["verdict"])
    if "result" not in fields:
        return "generated"
    if fields["result"] == "error":
        return "error"
    kinds = {True: "correct", False: "malformed" if fields.get("malformed") else "wrong"}
    return kinds.get(fields.get("correct"), "unknown")  # type: ignore[arg-type]


class Output:
    def __init__(self, file: IO[bytes], name: str, bar: Any) -> None:
        self._file, self._name, self._bar = file, name, bar
        self.counts: Counter[str] = Counter()

    def earlier(self) -> Iterator[list[str]]:
        """The parts of each line's `resume`. Once all are read, a half-written line is cut off."""
        if self._name == "-":
            return
        self._file.seek(0)
        length = 0
        for line in self._file:
            try:
                fields = json.loads(line)
                version, *resume = fields["resume"].split(":")
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                is_torn = isinstance(error, ValueError) and not line.endswith(b"\n")
                if is_torn and line.startswith(b"{"):
                    break
                raise self.mismatch() from None
            if version != VERSION:
                raise ValueError(f"{self._name} was written by a later version of outwit")
            yield resume
            self.counts[_kind(fields)] += 1
            length += len(line)
            if not line.endswith(b"\n"):
                self._file.write(b"\n")
                length += 1
                break
        self._file.truncate(length)
        self._bar.n = self._bar.initial = self._bar.last_print_n = self.counts.total()

    def mismatch(self) -> ValueError:
        return ValueError(
            f"{self._name}:{self.counts.total() + 1}: this line is not a result of this work, so "
            "it can't be resumed; name another output, or delete this one"
        )

    def write(self, lines: Iterable[Line]) -> None:
        before = self.counts.total()
        for line, kind in lines:
            self._file.write(line.encode() + b"\n")
            self.counts[kind] += 1
        self._file.flush()
        self._bar.set_postfix(self.counts, refresh=False)
        self._bar.update(self.counts.total() - before)


def spare(source: Path | int, output: Path) -> None:
    """Refuses an output that is the input `source`, a path or a descriptor, under any name."""
    name = os.fspath(output)
    is_at_risk = name != "-" and os.path.isfile(name) and os.path.exists(source)
    if is_at_risk and os.path.samestat(os.stat(source), os.stat(name)):
        raise ValueError(f"can't write {name}: that would destroy the input")


@contextmanager
def opened(path: Path, total: int | None, progress: bool | None) -> Iterator[Output]:
    """`-` is standard output. By default, progress shows on a terminal."""
    from tqdm.auto import tqdm

    name = os.fspath(path)
    with tqdm(
        total=total, unit=" levels", disable=None if progress is None else not progress
    ) as bar:
        if name == "-":
            yield Output(sys.stdout.buffer, name, bar)
        else:
            with open(name, "a+b") as file:
                yield Output(file, name, bar)
