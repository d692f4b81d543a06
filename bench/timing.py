"""Times each case in several libraries, each in a process of its own, turn about."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

WICK, ORIGINAL, PYTORCH, MEMCPY = "Wick", "original", "PyTorch", "memcpy"
BATCH_SECONDS = 0.004


@dataclass(frozen=True)
class Size:
    dtype: str
    side: int
    dense_only: bool = False

    def __str__(self) -> str:
        return f"{self.dtype}:{self.side}"


@dataclass(frozen=True)
class Result:
    name: str
    group: str
    size: Size
    seconds: dict[str, float]
    extra_bytes: float

    def gain(self, rival: str) -> float:
        return self.seconds[rival] / self.seconds[WICK]


class Worker:
    """It is stopped between turns, so that its idle threads cannot spin against another's."""

    def __init__(self, stack: ExitStack, command: list[str], **settings: str) -> None:
        pipe = subprocess.PIPE
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings)
        )
        stack.callback(self.process.kill)
        self.groups = {n: g for n, _, g in (word.partition(":") for word in self._answer().split())}

    def _answer(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            sys.exit(f"{self.process.args!r} has ended")
        self.process.send_signal(signal.SIGSTOP)
        return line

    def ask(self, what: str, case: str, times: int) -> float:
        self.process.send_signal(signal.SIGCONT)
        print(what, case, times, file=self.process.stdin, flush=True)
        return float(self._answer())


def _best_times(timers: dict[str, Callable[[int], float]]) -> dict[str, float]:
    """The seconds of one call, from the best of several batches."""
    times = dict.fromkeys(timers, 1)
    best = {}
    for library, timer in timers.items():
        timer(1)
        while (seconds := timer(times[library])) < BATCH_SECONDS:
            times[library] *= 4 if seconds < BATCH_SECONDS / 4 else 2
        best[library] = seconds / times[library]
    for _ in range(6 if sum(best.values()) < 0.05 else 2):
        for library, timer in timers.items():
            best[library] = min(best[library], timer(times[library]) / times[library])
    return best


def measure(
    size: Size, worker: Path, folders: dict[str, Path], pytorch: bool, wanted: Callable[[str], bool]
) -> Iterator[Result]:
    """`folders` hold each libTH.so.0. A side of 4 stands for the tiny cases and the products."""
    arguments = [size.dtype, str(size.side)]
    with ExitStack() as stack:
        workers = {
            library: Worker(stack, [str(worker), *arguments], LD_LIBRARY_PATH=str(folder))
            for library, folder in folders.items()
        }
        wick = workers[WICK]
        if pytorch:
            script = Path(__file__).with_name("pytorch.py")
            workers[PYTORCH] = Worker(stack, [sys.executable, str(script), *arguments])
        first = True
        for name, group in wick.groups.items():
            bulk = group in ("bulk", "dense")
            if (
                bulk == (size.side == 4)
                or (size.dense_only and group != "dense")
                or not wanted(name)
            ):
                continue
            timers: dict[str, Callable[[int], float]] = {
                library: partial(each.ask, "time", name)
                for library, each in workers.items()
                if name in each.groups
            }
            if bulk:
                timers[MEMCPY] = partial(wick.ask, "memcpy", name)
            if first:  # the system takes a while to spread new threads over the cores
                _best_times(timers)
                first = False
            yield Result(name, group, size, _best_times(timers), wick.ask("memory", name, 1))
