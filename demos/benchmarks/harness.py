"""Time two ways of doing one job, and measure their memory and the quality of their answers."""

import re
import shutil
import subprocess
import time
import tracemalloc
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import minidr

from . import tables

DATA = Path(minidr.datasets.__file__).parent


class Job(NamedTuple):
    name: str
    ours: Callable[[], Any]
    peer_name: str = ""
    peer: Callable[[], Any] | float | None = None  # a number is a time that was measured elsewhere
    quality: Callable[[Any, Any], str] | None = None  # from our result and the peer's
    trace: bool = True  # whether the job's memory is in this process


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """The quickest of at least three runs, or of as many as fit in a second. A run of over 8 s is not repeated."""
    time.sleep(0.3)  # the last library's idle threads spin for a while
    times: list[float] = []
    while not times or (times[0] < 8 and (len(times) < 3 or sum(times) < 1)):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(work: Callable[[], Any]) -> float:
    """The most that Python and numpy held at once, beyond the input. Memory that C code keeps to itself is missed."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(job: Job) -> dict[str, Any]:
    seconds, ours = best_time(job.ours)
    peer_seconds, theirs = best_time(job.peer) if callable(job.peer) else (job.peer, None)
    is_peer_traced = job.trace and callable(job.peer) and peer_seconds < 4 and job.peer_name != "torch"
    return {
        "job": job.name,
        "seconds": seconds,
        "peer": job.peer_name if peer_seconds else "",
        "peer_seconds": peer_seconds,
        "megabytes": peak_megabytes(job.ours) if job.trace else None,
        "peer_megabytes": peak_megabytes(job.peer) if is_peer_traced else None,
        "quality": job.quality(ours, theirs) if job.quality else "",
    }


def run_group(group: str, pattern: str) -> list[dict[str, Any]]:
    warnings.simplefilter("ignore")  # the peers' notices would break up the table
    print(f"\n{group}\n{tables.HEADER}", flush=True)
    results = []
    for job in import_module(f"{__package__}.{group}").jobs():
        if re.search(pattern, job.name):
            results.append(measure(job))
            print(tables.row(results[-1]), flush=True)
    return results


def in_r(setup: str, call: str) -> tuple[float | None, list[float]]:
    """R's best time of three for a call, and the numbers that it returns; or None if R or its package is absent."""
    script = f"""options(mc.cores = 2); suppressMessages({{{setup}}}); times <- c()
        for (i in 1:3) times[i] <- system.time(capture.output(result <- {call}))[["elapsed"]]
        cat(min(times), sprintf("%.12g", result))"""
    if not shutil.which("Rscript"):
        return None, []
    run = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True)
    seconds, *values = map(float, run.stdout.split()) if run.returncode == 0 else [None]
    return seconds, values
