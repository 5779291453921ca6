"""Show a run as one line of progress, in place of the page that Snakemake prints for each job."""

import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from threading import Thread

# Where there is no terminal to redraw, as in a batch job's log.
SECONDS_BETWEEN_LINES = 20


class Progress:
    """What Snakemake's output has said so far."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.has_jobs = False
        self._stage = "planning"
        self._done = "0 jobs"
        self._started = time.monotonic()

    def read(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.lines.append(line)
            if found := re.match(r"(?:local)?rule (\S+):$", line):
                self.has_jobs = True
                self._stage = found[1]
            elif found := re.match(r"(\d+ of \d+) steps", line):
                self._done = f"{found[1]} jobs"
            elif found := re.match(r"(\w+/.*) \(\d+:\d+ so far\)$|(Creating conda environment)", line):
                self._stage = found[1] or found[2]

    def __str__(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        return f"{minutes}:{seconds:02d}  {self._done} done  {self._stage}"


def follow(command: Sequence[str], environment: Mapping[str, str], show_all: bool) -> tuple[int, Progress]:
    """Run Snakemake to its end, and return its exit status. What it prints to stdout, such as a plan, passes
    through."""
    progress = Progress()
    stderr = None if show_all else subprocess.PIPE
    with subprocess.Popen(command, env=environment, stderr=stderr, text=True, errors="replace") as process:
        # Ctrl-C reaches Snakemake by itself, and it needs time to stop its jobs.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        if process.stderr:
            reader = Thread(target=progress.read, args=[process.stderr])
            reader.start()
            _show_until_end(process, progress)
            reader.join()
        return process.wait(), progress


def _show_until_end(process: subprocess.Popen[str], progress: Progress) -> None:
    redraws = sys.stderr.isatty()
    shown = False
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(1 if redraws else SECONDS_BETWEEN_LINES)
            break
        # A plan or a list goes to the same screen, so nothing is drawn until there is work to wait for.
        if shown := shown or progress.has_jobs or "conda" in str(progress):
            width = shutil.get_terminal_size().columns - 1
            text = f"\r{progress!s:<{width}.{width}}" if redraws else f"{progress}\n"
            print(text, end="", file=sys.stderr, flush=True)
    if shown and redraws:
        print(f"\r{'':<{shutil.get_terminal_size().columns - 1}}\r", end="", file=sys.stderr)
