"""The analysis's immutable values as JSON files."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from moodcourse.reporting.stored import read_json, write_json

Value = TypeVar("Value")


def rebuild(kind: type[Value], plain: object) -> Value:
    return TypeAdapter(kind).validate_python(plain)


def load(kind: type[Value], path: str | Path) -> Value:
    return rebuild(kind, read_json(path))


def save(value: object, path: str | Path) -> None:
    write_json(to_jsonable_python(value), path)
