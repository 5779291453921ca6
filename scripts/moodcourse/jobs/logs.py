"""Send a job's output to its log, and bring the reason for a failure back to the terminal."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from moodcourse.errors import Refusal

STOPPED = "moodcourse stopped: "


@contextmanager
def logged(log: str) -> Iterator[None]:
    with Path(log).open("w", encoding="utf-8", buffering=1) as file, redirect_stdout(file), redirect_stderr(file):
        try:
            yield
        except Refusal as refusal:
            print(f"{STOPPED}{refusal}")
            sys.exit(1)
        except Exception as error:
            traceback.print_exc()
            print(f"{STOPPED}an unexpected {type(error).__name__}: {error}. The details are in {log}.")
            sys.exit(1)


def reasons_for_failure(folder: str, since: float) -> list[str]:
    """What the jobs that failed after this time gave as their reason, each said once."""
    logs = [log.read_text("utf-8") for log in sorted(Path(folder).rglob("*.log")) if log.stat().st_mtime >= since]
    return list(dict.fromkeys(text[text.index(STOPPED) :].strip() for text in logs if STOPPED in text))
