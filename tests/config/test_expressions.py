import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodcourse.config.expressions import parse
from moodcourse.data.variables import Variables
from moodcourse.errors import Refusal

NAN = np.nan
TABLE = {
    "x": [1, 2, NAN, 20],
    "yes": [1, 0, 1, NAN],
    "Days ill": [0, 4, 2, 25],
    "bdi.pre": [1, 5, 1, 5],
    "sex": ["F", "M", None, "F"],
    "said": ["Yes", "no", None, "TRUE"],
}
VARIABLES = Variables("test", pd.DataFrame(TABLE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x >= 2", [0, 1, NAN, 1]),
        ("x != 1", [0, 1, NAN, 1]),
        ("not yes", [0, 1, 0, NAN]),
        ("yes or x > 1", [1, 1, NAN, NAN]),
        ("yes and x > 1", [0, 0, NAN, NAN]),
        ("1 < x <= 2", [0, 1, NAN, 0]),
        ("x not in [1, 20]", [0, 1, NAN, 0]),
        ("-x + 2 * `Days ill`", [-1, 6, NAN, 30]),
        ("x / days_ill", [NAN, 0.5, NAN, 0.8]),
        ("1 - x / days_ill >= 0.2", [NAN, 1, NAN, 1]),
        ("max(x, bdi.pre, 3)", [3, 5, NAN, 20]),
        ("abs(min(x, 2) - 2)", [1, 0, NAN, 0]),
        ("x if yes else 0", [1, 0, NAN, NAN]),
        ("0 if missing(x) else x", [1, 2, 0, 20]),
        ("missing(sex)", [0, 0, 1, 0]),
        ("sex == 'f'", [1, 0, NAN, 1]),
        ("sex != 'F'", [0, 1, NAN, 0]),
        ("said", [1, 0, NAN, 1]),
        ("(x > 1) +\n yes", [1, 1, NAN, NAN]),
    ],
)
def test_missing_in_missing_out(text, expected):
    np.testing.assert_array_equal(VARIABLES.numbers(parse(text), "key"), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print(x)", "Use columns"),
        ("x.mean()", "Use columns"),
        ("x[0]", "Use columns"),
        ("[y for y in x]", "Use columns"),
        ("lambda: 1", "Use columns"),
        ("9 ** 9 ** 9", "Use columns"),
        ("x = 1", "Write == to compare"),
        ("x == 1 & yes == 1", "in place of &"),
        ("x is None", r"missing\(x\)"),
        ("max(x)", "two or more"),
        ("Q#1 > 2", "not an operator"),
        ("+".join("x" * 400), "Derive its parts"),
        ("x" * 6000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_only_known_operations_are_read(text, message):
    with pytest.raises(ValueError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bdi.pre", "'bdi.pre' must be 1 for yes and 0 for no, but in 'test' it holds 1, 5"),
        ("yes and x", "'x' must be 1 for yes"),
        ("x == 1 or 2", r"write x in \[1, 2\]"),
        ("sex == 'female'", "'sex' is never 'female'"),
        ("x > 'F'", "can only be compared"),
        ("yess", "no column 'yess'. Did you mean 'yes'"),
    ],
)
def test_what_is_not_yes_or_no_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        VARIABLES.satisfying(text, "key")


@given(st.lists(st.sampled_from([*"x+-*/()<,1", "==", "yes", "and", "or", "not", "if", "else", "max", "'F'"])))
def test_any_typed_text_gives_a_column_or_a_message(words):
    try:
        node = parse(" ".join(words))
    except ValueError as fault:
        assert "cannot read" in str(fault)
        return
    try:
        assert VARIABLES.numbers(node, "key").shape == (4,)
    except Refusal as refusal:
        assert str(refusal).startswith("key: ")
