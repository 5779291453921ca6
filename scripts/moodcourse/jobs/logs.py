"""Send a job's output to its log, and bring the reason for a failure back to the terminal."""

import faulthandler
import gc
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

from moodcourse.errors import Refusal, first_few
from moodcourse.progress import shown

STOPPED = "moodcourse stopped: "
_STARTED, _FINISHED = "moodcourse job started\n", "moodcourse job finished"


@contextmanager
def logged(log: str) -> Iterator[None]:
    # The imports are done. Leaving their objects out of every later collection saves a tenth of a second.
    gc.freeze()
    with Path(log).open("w", encoding="utf-8", buffering=1) as file, redirect_stdout(file), redirect_stderr(file):
        file.write(_STARTED)
        faulthandler.enable(file)
        try:
            with shown(partial(_tell, log)):
                yield
        except Refusal as refusal:
            print(f"{STOPPED}{refusal}")
            sys.exit(1)
        except Exception as error:
            traceback.print_exc()
            print(f"{STOPPED}an unexpected {type(error).__name__}: {error}.")
            sys.exit(1)
        finally:
            faulthandler.disable()
        print(f"{_FINISHED} after {time.process_time():.1f} s of CPU time")


def _tell(log: str, progress: str) -> None:
    print(progress)
    print(f"{log.removeprefix('logs/').removesuffix('.log')}: {progress}", file=sys.__stderr__, flush=True)


def failures(folder: str, since: float) -> dict[Path, str]:
    """Why each job that started after this time failed, by its log."""
    recent = [log for log in sorted(Path(folder).rglob("*.log")) if log.stat().st_mtime >= since]
    return {log: reason for log in recent if (reason := _reason(log.read_text("utf-8", "replace")))}


def reasons_for_failure(folder: str, since: float) -> list[str]:
    """Each reason once, with the logs that hold it."""
    logs: dict[str, list[Path]] = {}
    for log, reason in failures(folder, since).items():
        logs.setdefault(reason, []).append(log)
    return [f"{reason}\nSee {first_few(paths, 3)}" for reason, paths in logs.items()]


def _reason(text: str) -> str | None:
    if not text.startswith(_STARTED) or _FINISHED in text:
        return None
    if STOPPED in text:
        return text[text.index(STOPPED) :].strip()
    return f"{STOPPED}a job was killed or crashed. The usual causes are too little memory and a time limit."
