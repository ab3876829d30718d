"""These run on a real Ray cluster of two nodes, which never leaves loopback."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time

import pytest
import ray
from conftest import ROOT, command, script, wait_until, without

import outwit
from outwit import cluster
from outwit.cluster import scheduler
from outwit.cluster.connection import OFFLINE


def lines(path):
    return [
        without(json.loads(line), "resume", "seconds") for line in path.read_bytes().splitlines()
    ]


def living_nodes():
    return sum(node["Alive"] for node in ray.nodes())


class Nodes:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.2", 0)) as free:
            port = free.getsockname()[1]
        self.address, self.processes = f"127.0.0.2:{port}", []
        self.start("--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={folder}")
        self.start(f"--address={self.address}")

    def start(self, *flags):
        # Ray would swap 127.0.0.1 for the machine's own address.
        host = f"--node-ip-address=127.0.0.{2 + len(self.processes)}"
        ports = ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        words = [script("ray"), "start", "--block", "--disable-usage-stats", "--num-cpus=1", host]
        words += ["--object-store-memory=100000000", *ports, *flags]
        checks = {"RAY_health_check_period_ms": "1000", "RAY_health_check_initial_delay_ms": "0"}
        self.processes.append(
            subprocess.Popen(words, env=os.environ | OFFLINE | checks, start_new_session=True)
        )

    def kill_last(self):
        process = self.processes.pop()
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def nodes():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        nodes = Nodes(folder)
        try:
            ray.init(nodes.address, log_to_driver=False)
            wait_until(lambda: living_nodes() == 2)
            yield nodes
        finally:
            ray.shutdown()
            while nodes.processes:
                nodes.kill_last()


def test_solving_and_grading_give_the_commands_lines(nodes, tmp_path):
    faulty, output = tmp_path / "faulty.txt", tmp_path / "solved.jsonl"
    faulty.write_text("C.K\n===\nC?K\n===\nC#K\n")
    files = [ROOT / "examples/sokoban.txt", faulty, ROOT / "examples/puzzlescript/ford.txt"]
    counts = cluster.solve(files, output)
    assert lines(output) == [without(it, "seconds") for it in command("solve", *files, "--json")]
    assert (counts["error"], counts["unsolvable"]) == (1, 2)
    assert cluster.solve(outwit.read("C.K"), tmp_path / "pushes", fewest="pushes") == {"error": 1}
    answers, output = tmp_path / "answers.jsonl", tmp_path / "graded.jsonl"
    answers.write_text((ROOT / "tests/cases/answers.jsonl").read_text("utf-8") + "{oops", "utf-16")
    assert cluster.grade(answers, output) == {"correct": 8, "error": 1}
    assert lines(output) == command("check", "--batch", answers)


def test_a_stopped_run_resumes_and_other_work_is_refused(nodes, tmp_path):
    answers = [{"id": nth, "text": "C.K", "moves": "R" * (nth % 3)} for nth in range(200)]
    output = tmp_path / "grades.jsonl"
    counts, whole = cluster.grade(answers, output), output.read_bytes()
    for length in (0, 5, whole.index(b"\n"), len(whole) // 2, len(whole)):
        output.write_bytes(whole[:length])
        assert (cluster.grade(answers, output), output.read_bytes()) == (counts, whole)
    answers[150]["moves"] = "L"
    with pytest.raises(ValueError, match=r"grades\.jsonl:151: "):
        cluster.grade(answers, output)
    assert output.read_bytes() == whole
    for foreign in ("my notes", '{"id": 0}'):
        output.write_text(foreign)
        with pytest.raises(ValueError, match="can't be resumed"):
            cluster.grade(answers, output)
        assert output.read_text() == foreign


def test_an_output_of_version_1_resumes(tmp_path):
    output = tmp_path / "old.jsonl"
    output.write_text('{"verdict":"solved","resume":"1:5ac947d8e009"}\n')
    assert cluster.solve(outwit.read("C.K"), output) == {"solved": 1}


def test_an_address_without_a_cluster_is_an_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.2", 0))
        address = f"--address=127.0.0.2:{unused.getsockname()[1]}"
        words = [script("outwit-cluster"), "generate", "maze", address]
        run = subprocess.run(words, capture_output=True, text=True, check=False)
    assert run.returncode == 2 and "no Ray cluster answers" in run.stderr


def test_a_slow_job_holds_back_the_reading(nodes, monkeypatch):
    def work(job, limits):
        time.sleep(2 * (job == 3))
        return job

    monkeypatch.setattr(scheduler, "MAX_AHEAD", 20)
    monkeypatch.setattr(scheduler, "MAX_BATCH", 8)
    jobs, results = iter(range(500)), []
    for batch in scheduler.map_in_order(work, jobs, None, {}):
        assert 500 - jobs.__length_hint__() - len(results) <= 2 * 20 + 8
        results += batch
    assert results == list(range(500))


def test_a_seed_gives_one_data_set_on_any_workers(nodes, tmp_path):
    # On so small a board, many draws repeat a level.
    two_nodes, local = tmp_path / "two.jsonl", tmp_path / "local.jsonl"
    cluster.generate("kitten", 6, two_nodes, seed=3, size=(2, 3), unsolvable=True)
    cluster.generate("kitten", 15, two_nodes, seed=3, size=(2, 3), unsolvable=True)
    flags = [
        "kitten",
        "--count=15",
        "--seed=3",
        "--size=2x3",
        "--unsolvable",
        "--threads=2",
        "-o",
        local,
    ]
    subprocess.run([script("outwit-cluster"), "generate", *flags], check=True)
    assert two_nodes.read_bytes() == local.read_bytes()
    assert int(json.loads(local.read_text().splitlines()[-1])["resume"].split(":")[2]) > 15
    boards = [it["text"].split()[2:] for it in lines(local)]
    flips = [
        [rows[::down] for rows in (it, [row[::-1] for row in it]) for down in (1, -1)]
        for it in boards
    ]
    assert len({tuple(min(images)) for images in flips}) == 15
    with pytest.raises(outwit.LimitError, match="no more such levels"):
        cluster.generate("kitten", 500, tmp_path / "few.jsonl", size=(1, 3), unsolvable=True)


def test_the_command_stops_on_ctrl_c_and_goes_on(nodes, tmp_path):
    output = tmp_path / "mazes.jsonl"
    words = [script("outwit-cluster"), "generate", "maze", "--address", nodes.address, "-o", output]
    process = subprocess.Popen([*words, "--count", "1000000000"])
    try:
        wait_until(lambda: output.exists() and output.read_bytes().count(b"\n") > 3)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 3
    finally:
        process.kill()
    count = output.read_bytes().count(b"\n") + 5
    subprocess.run([*words, "--count", str(count)], check=True)
    cluster.generate("maze", count, tmp_path / "whole.jsonl")
    assert output.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_a_killed_node_loses_nothing(nodes, tmp_path):
    kinds = [
        outwit.load(ROOT / f"tests/corpus/large/kitten-long-{side}.txt")[0] for side in (60, 120)
    ]
    sent = []

    def levels():
        """They go on until both nodes are at work, and then for a while without the second."""
        rest = 40
        while rest > 0 and len(sent) < 5000:
            if len(nodes.processes) == 1:
                rest -= 1
            elif len(sent) > 20 and not ray.available_resources().get("CPU"):
                nodes.kill_last()
            sent.append(kinds[len(sent) % 3 % 2])
            yield sent[-1]

    output = tmp_path / "solved.jsonl"
    cluster.solve(levels(), output)
    lengths = {level: level.solve().length for level in kinds}
    expected = [(number, lengths[level]) for number, level in enumerate(sent, 1)]
    assert [(line["level"], line["length"]) for line in lines(output)] == expected
    wait_until(lambda: living_nodes() == 1)
