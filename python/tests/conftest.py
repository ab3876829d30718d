import json
import os
import secrets
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from outwit import generating, level

# Versions of Ray differ in whether a cluster needs a token, so all of the tests' clusters have one.
os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
# A shell's background jobs ignore Ctrl-C, and so would these tests and the commands that they start.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Likewise under `nohup`.
signal.signal(signal.SIGHUP, signal.SIG_DFL)

# The default time limits become mere guards against hangs, so that a slow machine passes too.
PATIENCE = 600
generating.GENERATE_SECONDS = level.REPORT_SECONDS = PATIENCE

ROOT = Path(__file__).parents[2]
PUZZLES = ["kitten", "fishy", "colonizers", "maze", "sokoban", "puzzlescript/ford"]
# No search ends on this: the fish are dense, and the days are many.
ENDLESS = "days: any\n24 1\n0 0\n" + "".join(
    f"{(row + 7) ** 9 % 16777213:024b}\n" for row in range(48)
)


def script(name):
    return str(Path(sys.executable).with_name(name))


def command(*words, stdin=""):
    """The JSON lines of the `outwit` that the package installs."""
    is_timed = any(str(word).startswith("--time-limit") for word in words)
    run = subprocess.run(
        [script("outwit"), *map(str, words), *([] if is_timed else [f"--time-limit={PATIENCE}"])],
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
    )
    return [json.loads(line) for line in run.stdout.splitlines()]


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def without(line, *names):
    return {name: value for name, value in line.items() if name not in names}


@pytest.fixture(params=PUZZLES)
def example(request):
    return ROOT / "examples" / f"{request.param}.txt"
