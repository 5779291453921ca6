"""Write a suite's table into docs/performance.md, between the comments that name it."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.peers import version_of

PAGE = Path(__file__).parents[1] / "docs/performance.md"


def rewrite(suite: str, table: str, page: Path = PAGE) -> None:
    begin, end = f"<!-- benchmark {suite} -->\n", "<!-- end -->"
    before, found, rest = page.read_text("utf-8").partition(begin)
    if not found or end not in rest:
        raise ValueError(f"{page} has no place for this table. Add the lines {begin.strip()} and {end}.")
    page.write_text(f"{before}{begin}{table}\n{rest[rest.index(end) :]}", "utf-8")


def caption(suite: str, peers: Sequence[str]) -> str:
    versions = [f"{peer} {version}" for peer in peers if (version := version_of(peer))]
    software = ", ".join([f"Python {platform.python_version()}", *versions])
    return f"`make benchmark ARGS={suite}` on {_hardware()}; {software}."


def _hardware() -> str:
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = named[1].strip() if named else platform.machine()
    return f"{len(os.sched_getaffinity(0))} cores of {processor} with {psutil.virtual_memory().total / 1e9:.0f} GB"
