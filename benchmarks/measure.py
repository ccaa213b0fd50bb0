"""Clocks, memory readings and tables."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np
import psutil

T = TypeVar("T")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak, without mapped files
    resident: float  # peak, with them


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def milliseconds(work: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    found = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        found.append(1000 * (time.perf_counter() - start))
    return found


def in_turns(
    rivals: Sequence[Callable[[T], object]], inputs: Sequence[T], turn: int = 100
) -> list[list[float]]:
    """Each one's milliseconds. They alternate, because a shared machine's speed drifts."""
    found: list[list[float]] = [[] for _ in rivals]
    for start in range(0, len(inputs), turn):
        for times, work in zip(found, rivals, strict=True):
            times += milliseconds(work, inputs[start : start + turn])
    return found


def percentile(values: Sequence[float], rank: float = 50) -> float:
    return float(np.percentile(values, rank))


def process(*command: object) -> Cost:
    """Run a command to its end. Its memory is read every 20 ms."""
    start, own, resident = time.perf_counter(), 0, 0
    with tempfile.TemporaryFile() as printed:
        child = subprocess.Popen(list(map(str, command)), stdout=printed, stderr=printed)
        watched, turn = psutil.Process(child.pid), 0
        while child.poll() is None:
            if (turn := turn + 1) % 10 == 0:
                with suppress(psutil.Error):
                    memory = watched.memory_info()
                    own, resident = max(own, memory.rss - memory.shared), max(resident, memory.rss)
            time.sleep(0.002)
        printed.seek(0)
        if child.returncode:
            raise RuntimeError(printed.read().decode()[-2000:])
    return Cost(time.perf_counter() - start, own / 1e6, resident / 1e6)


def ours(*arguments: object) -> Cost:
    return process(sys.executable, "-m", "ngram", *arguments)


def table(title: str, *headings: str) -> None:
    print(f"\n### {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(shown, cells)) + " |", flush=True)


def shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if cell >= 1000 else f"{cell:.3g}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
