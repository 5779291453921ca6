import pytest

from moodcourse.config.expressions import names_in, parse
from moodcourse.config.text import read_config
from moodcourse.errors import Refusal


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "config.yaml").write_text(text)
        return read_config(tmp_path / "config.yaml")

    return read


def _aliases(levels, copies):
    return "a0: &a0 [1]\n" + "".join(f"a{at + 1}: &a{at + 1} [{f'*a{at}, ' * copies}]\n" for at in range(levels))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("a: " + "[" * 5000 + "]" * 5000, "nested more than 30 levels", id="deep"),
        pytest.param(_aliases(2000, 1), "nested more than 30 levels", id="deep by aliases"),
        pytest.param(_aliases(12, 9), "more than 100,000 values", id="wide by aliases"),
        ("a: &x {b: *x}", r"\*x refers to itself"),
        ("a: &x {<<: *x}", r"\*x refers to itself"),
        (r'path: "C:\Users\me\data.csv"', "line 1.*Windows path with / or in single quotes"),
        (r'path: "data\scores.csv"', "Windows path"),
        (r'path: "C:\temp\new.csv"', "Windows path"),
        (r'path: "data\trial.csv"', "Windows path"),
    ],
)
def test_yaml_that_would_hang_or_mislead_is_refused(read, text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


def test_ordinary_aliases_and_paths_are_read(read):
    assert read("a: &x {b: 1}\nc: {<<: *x, d: *x}") == {"a": {"b": 1}, "c": {"b": 1, "d": {"b": 1}}}
    paths = read(r"""p: ['C:\temp\a.csv', "C:\\temp\\a.csv", "\u00e9t\u00e9.csv"]""")["p"]
    assert paths == [r"C:\temp\a.csv", r"C:\temp\a.csv", "été.csv"]


def test_nested_lists_of_values_are_refused_but_a_long_one_is_read():
    with pytest.raises(ValueError, match="more than 20,000 terms"):
        parse("(" * 40 + "x" + " in [0, 1])" * 40)
    assert set(names_in(parse(f"x in {list(range(900))}"))) == {"x"}
