"""Solves the levels of a file, repeated to 100,000, in one local process and on a local Ray.

usage: python overhead.py FILE
"""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import outwit

COUNT = 100_000


def timed(*words: object) -> tuple[float, list[int | None]]:
    began = time.perf_counter()
    run = subprocess.run(
        [sys.executable, "-m", *map(str, words)], stdout=subprocess.PIPE, check=False
    )
    seconds = time.perf_counter() - began
    return seconds, [json.loads(line).get("length") for line in run.stdout.splitlines()]


def main(path: str) -> None:
    texts = [level.text for level in outwit.load(path)]
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one.txt"), Path(folder, "many.txt")
        one.write_text(texts[0], "utf-8")
        many.write_text("===\n".join(itertools.islice(itertools.cycle(texts), COUNT)), "utf-8")
        local, expected = timed("outwit", "solve", many, "--json")
        start, _ = timed("outwit.cluster", "solve", one)
        on_ray, found = timed("outwit.cluster", "solve", many)
    if found != expected or len(found) != COUNT:
        sys.exit("the answers differ")
    print(f"one process {local:.1f} s; Ray {on_ray:.1f} s, of which {start:.1f} s is its start")
    print(f"overhead: {(on_ray - start - local) / COUNT * 1000:.3f} ms a level")


if __name__ == "__main__":
    main(sys.argv[1])
