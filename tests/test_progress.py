import re
import threading
from contextlib import contextmanager
from queue import Queue

import numpy as np
import pytest

from moodcourse import progress
from moodcourse.lasso import path
from moodcourse.lasso.problem import Binomial, Problem
from moodcourse.progress import shown, tracked


@contextmanager
def listening():
    """Gives a function that waits for a line made after the call, and returns the position that it tells."""
    lines = Queue()

    def position():
        lines.put(None)
        while lines.get() is not None:
            pass
        lines.get(timeout=60)  # This one may have been under way.
        return re.fullmatch(r"(.*) \(\d+:\d\d so far\)", lines.get(timeout=60))[1]

    with shown(lines.put, after=0, every=0.001):
        yield position


def test_work_is_silent_unless_shown_and_when_short(capsys):
    assert list(tracked("abc", "letter")) == ["a", "b", "c"]
    with shown():
        assert list(tracked("abc", "letter")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_lines_start_late_and_keep_their_distance(monkeypatch):
    clock, lines = [0.0], []

    class EndsAfter75Seconds(threading.Event):
        def wait(self, timeout):
            clock[0] += timeout
            return clock[0] > 75

    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(progress, "Event", EndsAfter75Seconds)
    with shown(lines.append):
        pass
    assert lines == [f"still working ({time} so far)" for time in ("0:10", "0:30", "0:50", "1:10")]


def test_a_long_step_outside_any_loop_shows_life_until_it_ends():
    before = set(threading.enumerate())
    with listening() as position:
        assert position() == "still working"
    assert set(threading.enumerate()) <= before


def test_nested_loops_are_told_together_and_one_that_ends_early_is_forgotten():
    told = []
    with listening() as position:
        for _ in tracked("ab", "fold"):
            told.append(position())
            for _ in tracked(iter("xyz"), "tree"):
                told.append(position())
                break
        with pytest.raises(ZeroDivisionError):
            [1 / each for each in tracked([0], "start")]
        told += [position() for _ in tracked("a", "last")]
    assert told == ["fold 1 of 2", "fold 1 of 2, tree 1", "fold 2 of 2", "fold 2 of 2, tree 1", "last 1 of 1"]


def test_the_library_reports_its_loops(monkeypatch):
    x, told = np.random.default_rng(1).normal(size=(50, 2)), []

    def overheard(items, what):
        for item in tracked(items, what):
            told.append(position())
            yield item

    monkeypatch.setattr(path, "tracked", overheard)
    with listening() as position:
        path.lasso_path(Problem(x, Binomial(x[:, 0] + x[::-1, 1] > 0)), [0.1, 0.01])
    assert told == ["penalty 1 of 2", "penalty 2 of 2"]
