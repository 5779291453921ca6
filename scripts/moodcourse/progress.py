"""Say how far long work has got. Loops are silent except inside `shown`, and there for the first seconds."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

Item = TypeVar("Item")

FIRST_AFTER, THEN_EVERY = 10.0, 20.0


@dataclass
class _Watch:
    say: Callable[[str], object]
    every: float
    started: float
    due: float
    loops: dict[object, str] = field(default_factory=dict)
    """Where each loop that is under way stands, the outermost first."""

    def tick(self) -> None:
        if (now := time.monotonic()) >= self.due:
            self.due = now + self.every
            minutes, seconds = divmod(int(now - self.started), 60)
            self.say(f"{', '.join(self.loops.values())} ({minutes}:{seconds:02d} so far)")


_watch: ContextVar[_Watch | None] = ContextVar("progress", default=None)


@contextmanager
def shown(
    say: Callable[[str], object] = print, after: float = FIRST_AFTER, every: float = THEN_EVERY
) -> Iterator[None]:
    """Pass `say` a line like 'fold 3 of 10, tree 40 of 100 (0:30 so far)' now and then. Times are in seconds."""
    now = time.monotonic()
    token = _watch.set(_Watch(say, every, now, now + after))
    try:
        yield
    finally:
        _watch.reset(token)


def tracked(items: Iterable[Item], what: str) -> Iterator[Item]:
    """The items, counted as a loop takes them. `what` names one of them, like 'resample'."""
    if (watch := _watch.get()) is None:
        yield from items
        return
    loop, total = object(), f" of {len(items):,}" if isinstance(items, Sized) else ""
    try:
        for number, item in enumerate(items, 1):
            watch.loops[loop] = f"{what} {number:,}{total}"
            watch.tick()
            yield item
    finally:
        watch.loops.pop(loop, None)
