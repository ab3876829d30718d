"""The installed commands, and the Ray that `outwit.cluster` starts by itself."""

import ipaddress
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest
from conftest import ENDLESS, script, wait_until

from outwit import cluster
from outwit.cluster.__main__ import run

CODES = "\x1b]0;\x07\x9b\x7f"
ANSWER = '{"text":"C.K","moves":"RR"}\n'
STOPS = [[signal.SIGINT], [signal.SIGTERM] * 2, [signal.SIGHUP] * 2]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@contextmanager
def started(*words):
    """In a process group of its own, which is killed afterwards."""
    with subprocess.Popen(words, text=True, start_new_session=True, **PIPES) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def stop(process, signals):
    """As a terminal and `timeout` do, it signals the whole group."""
    for number in signals:
        os.killpg(process.pid, number)


@pytest.mark.parametrize("signals", STOPS)
def test_a_signal_stops_a_search_of_outwit(signals, tmp_path):
    (tmp_path / "levels").write_text("C.K\n===\n" + ENDLESS)
    with started(script("outwit"), "solve", tmp_path / "levels", "--json") as process:
        assert json.loads(process.stdout.readline())["verdict"] == "solved"
        stop(process, signals)
        assert json.loads(process.stdout.readline())["stopped_by"] == "interrupt"
        assert process.wait() == 3


@pytest.mark.parametrize("signals", STOPS)
def test_a_signal_stops_the_cluster_command_and_its_ray(signals, tmp_path):
    output = tmp_path / "mazes.jsonl"
    words = ["generate", "maze", "--count=1000000000", "-o", output]
    with started(script("outwit-cluster"), *words) as process:
        wait_until(lambda: output.exists() and output.stat().st_size > 0)
        ray = psutil.Process(process.pid).children(recursive=True)
        if sys.platform == "linux":
            # A signal that ended these first would leave the command waiting for them.
            services = psutil.Process(process.pid).children()
            assert process.pid not in [os.getpgid(it.pid) for it in services]
        stop(process, signals)
        assert process.wait() == 3
        wait_until(lambda: not any(map(is_alive, ray)))
        assert process.stderr.read().endswith("stopped; the same command goes on from here\n")
    assert all(json.loads(line)["resume"] for line in output.read_text().splitlines())


def test_ray_ends_with_a_cluster_command_that_is_killed(tmp_path):
    output = tmp_path / "mazes.jsonl"
    words = ["generate", "maze", "--count=1000000000", "-o", output]
    with started(script("outwit-cluster"), *words) as process:
        wait_until(lambda: output.exists() and output.stat().st_size > 0)
        ray = psutil.Process(process.pid).children()
    wait_until(lambda: not any(map(is_alive, ray)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("signals", STOPS)
def test_a_signal_ends_a_wait_for_answers(signals, tmp_path):
    pipe = tmp_path / "answers"
    os.mkfifo(pipe)
    # Opening the pipe waits for its reader.
    with started(script("outwit-cluster"), "grade", pipe) as process, pipe.open("w"):
        stop(process, signals)
        assert process.wait() == 3


def test_nohup_still_ignores_a_hang_up(tmp_path):
    pipe = tmp_path / "answers"
    os.mkfifo(pipe)
    with started("nohup", script("outwit-cluster"), "grade", pipe) as process:
        with pipe.open("w"):
            stop(process, [signal.SIGHUP])
        assert process.wait() == 0


@pytest.mark.parametrize(
    ("imports", "address"),
    [
        ("import ray, outwit.cluster", None),
        ("import outwit.cluster", None),
        ("import outwit.cluster, ray", "local"),
    ],
)
def test_a_local_ray_listens_on_loopback_alone(imports, address):
    program = f"""{imports}
with outwit.cluster.connection.connected({address!r}) as ray:
    print(ray.get(ray.remote(lambda: __import__("os").getpid()).remote()), flush=True)
    input()
"""
    with started(sys.executable, "-c", program) as process:
        worker, driver = int(process.stdout.readline()), psutil.Process(process.pid)
        listeners = [
            (it.pid, ipaddress.ip_address(socket.laddr.ip.removeprefix("::ffff:")))
            for it in [driver, *driver.children(recursive=True)]
            for socket in it.net_connections("tcp")
            if socket.status == psutil.CONN_LISTEN
        ]
        process.communicate("\n")
    # The others are Ray's servers and agents.
    assert {pid for pid, _ in listeners} > {driver.pid, worker}
    assert [it for it in listeners if not it[1].is_loopback] == []


def test_an_output_is_refused_under_any_name_of_an_input(tmp_path, capsys):
    # This looks like a half-written result, which resuming cuts off.
    file, other, text = tmp_path / "input", tmp_path / "other", ANSWER[:-3]
    file.write_text(text)
    other.write_text("C.K")
    (tmp_path / "soft").symlink_to(file)
    (tmp_path / "hard").hardlink_to(file)
    for output in (str(tmp_path / name) for name in ("input", "soft", "hard")):
        for words in (["solve", str(other)], ["grade"]):
            assert run([*words, str(file), "-o", output]) == 2
            assert "destroy the input" in capsys.readouterr().err
        with file.open() as stdin:
            words = [script("outwit-cluster"), "grade", "-", "-o", output]
            assert subprocess.run(words, stdin=stdin, check=False).returncode == 2
        assert file.read_text() == text
    with pytest.raises(ValueError, match="can't be resumed"):
        cluster.solve(iter([other]), other)
    assert other.read_text() == "C.K"


def test_no_control_character_is_printed(tmp_path):
    foreign = tmp_path / CODES
    foreign.write_text("my notes")
    answer = json.dumps({"id": CODES, "text": "C.K", "moves": "RR"})
    for words in (["grade", "-", CODES], ["generate", "maze", "-o", foreign], ["grade", "-"]):
        with started(script("outwit-cluster"), *words) as process:
            printed, notes = process.communicate(answer)
        assert printed + notes and not set("\x1b\x07\x9b\x7f") & set(printed + notes)
    assert json.loads(printed)["id"] == CODES
