import numpy as np
import pytest

from moodcourse import progress
from moodcourse.lasso.path import lasso_path
from moodcourse.lasso.problem import Binomial, Problem
from moodcourse.progress import shown, tracked


def positions(lines):
    return [line.split(" (")[0] for line in lines]


def test_loops_are_silent_unless_shown_and_when_short(capsys):
    assert list(tracked("abc", "letter")) == ["a", "b", "c"]
    with shown():
        assert list(tracked("abc", "letter")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_lines_start_late_and_keep_their_distance(monkeypatch):
    clock, lines = [0.0], []
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with shown(lines.append):
        for _ in tracked(range(10), "resample"):
            clock[0] += 8
    assert lines == [
        "resample 3 of 10 (0:16 so far)",
        "resample 6 of 10 (0:40 so far)",
        "resample 9 of 10 (1:04 so far)",
    ]


def test_nested_loops_are_told_together_and_one_that_ends_early_is_forgotten():
    lines = []
    with shown(lines.append, after=0, every=0):
        for _ in tracked("ab", "fold"):
            for _ in tracked(iter("xyz"), "tree"):
                break
        with pytest.raises(ZeroDivisionError):
            [1 / each for each in tracked([0], "start")]
        list(tracked("a", "last"))
    assert positions(lines)[:4] == ["fold 1 of 2", "fold 1 of 2, tree 1", "fold 2 of 2", "fold 2 of 2, tree 1"]
    assert positions(lines)[-1] == "last 1 of 1"


def test_the_library_reports_its_loops():
    x, lines = np.random.default_rng(1).normal(size=(50, 2)), []
    with shown(lines.append, after=0, every=0):
        lasso_path(Problem(x, Binomial(x[:, 0] + x[::-1, 1] > 0)), [0.1, 0.01])
    assert positions(lines) == ["penalty 1 of 2", "penalty 2 of 2"]
