"""Steps a second, with observations and random actions, beside gym-sokoban if it is installed.

usage: python steps.py BOXOBAN-FILE
"""

import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import outwit
from outwit.gym import PuzzleEnv, PuzzleVectorEnv

ROUNDS = 5
# As in gym-sokoban's Boxoban.
MAX_STEPS = 120

Run = Callable[[], int]
random = np.random.default_rng(0)


def single(levels: list[outwit.Level], steps: int, distance: bool = False) -> Run:
    env = PuzzleEnv(levels, max_steps=MAX_STEPS, distance=distance)
    actions = random.integers(4, size=steps).tolist()

    def run() -> int:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return run


def vector(levels: list[outwit.Level], count: int) -> Run:
    env = PuzzleVectorEnv(levels, count, max_steps=MAX_STEPS)
    batches = random.integers(4, size=(2**21 // count, count))

    def run() -> int:
        env.reset(seed=0)
        for actions in batches:
            env.step(actions)
        return batches.size

    return run


def peer(levels: list[outwit.Level], steps: int) -> Run:
    """It has its smallest observation, and is given each room, since its own reset downloads."""
    module: Any = importlib.import_module("gym_sokoban.envs")
    env = module.SokobanEnv(max_steps=MAX_STEPS, reset=False)
    ours, actions = PuzzleEnv(levels), random.integers(1, 5, size=steps).tolist()

    def reset() -> None:
        _, wall, goal, box, player = ours.reset()[0].astype(int)
        env.room_fixed = 1 - wall + goal
        env.room_state = np.select([player > 0, box > 0], [5, 4 - goal], env.room_fixed)
        env.player_position = np.argwhere(player)[0]
        env.num_env_steps = env.boxes_on_target = 0

    def run() -> int:
        reset()
        for action in actions:
            if env.step(action, "tiny_rgb_array")[2]:
                reset()
        return steps

    return run


def main(path: str) -> None:
    levels = outwit.load(path)
    runs = {"PuzzleEnv": single(levels, 200_000), "with distance": single(levels, 2000, True)}
    runs |= {f"PuzzleVectorEnv of {count}": vector(levels, count) for count in (64, 256, 1024)}
    if importlib.util.find_spec("gym_sokoban"):
        runs["gym-sokoban"] = peer(levels, 2000)
    rates: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            began = time.perf_counter()
            rates[name].append(run() / (time.perf_counter() - began))
    for name, found in rates.items():
        print(f"{name}: {statistics.median(found):,.0f} steps a second")


if __name__ == "__main__":
    main(sys.argv[1])
