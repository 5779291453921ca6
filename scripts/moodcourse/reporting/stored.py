"""JSON files, and the envelope that every frozen model is stored in."""

import json
from pathlib import Path
from typing import Any

from moodcourse.errors import Refusal

FORMAT_VERSION = 1


def write_json(value: Any, path: str | Path) -> None:
    Path(path).write_text(json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n", "utf-8")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def write_model(method: str, content: dict[str, Any], path: str | Path) -> None:
    write_json({"format_version": FORMAT_VERSION, "method": method} | content, path)


def read_model(method: str, path: str | Path) -> dict[str, Any]:
    stored = read_json(path)
    if (version := stored.pop("format_version", None)) != FORMAT_VERSION:
        raise Refusal(f"{path} has format version {version}; this release reads version {FORMAT_VERSION}.")
    if (found := stored.pop("method", None)) != method:
        raise Refusal(f"{path} holds a {found} model, not a {method} model.")
    return stored
