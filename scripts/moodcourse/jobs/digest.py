"""A digest of a script and of all the library code it reaches, so that an edit reruns just what uses it."""

import ast
import hashlib
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from moodcourse.errors import Refusal

PACKAGE = Path(__file__).resolve().parents[1]


def code_digest(script: Path) -> str:
    reached, pending = {script}, [script]
    while pending:
        new = _used_by(pending.pop()) - reached
        reached |= new
        pending += new
    return _digest(reached)


def refuse_stale_installation(search_path: list[str]) -> None:
    """Jobs import an installed copy in preference to this one, and would run other code than was digested."""
    installed = PathFinder.find_spec(PACKAGE.name, search_path)
    if installed and installed.origin:
        other = Path(installed.origin).resolve().parent
        if other != PACKAGE and _digest(set(other.rglob("*.py"))) != _digest(set(PACKAGE.rglob("*.py"))):
            raise Refusal(
                f"The moodcourse installed in {other} differs from this workflow's. "
                "Remove it with `pip uninstall moodcourse`, or link this one with `pip install -e .`."
            )


def _digest(files: set[Path]) -> str:
    contents = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


@cache
def _used_by(file: Path) -> set[Path]:
    """The library modules that a file imports, and the data files beside it that it names."""
    if file.suffix != ".py":
        return set()
    modules, used = [], set()
    beside = {path.name: path for path in file.parent.glob("*.*") if path.suffix != ".py"}
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Constant) and node.value in beside:
            used.add(beside[str(node.value)])
    for package, *parts in (module.split(".") for module in modules):
        if package == PACKAGE.name and parts and (path := PACKAGE.joinpath(*parts).with_suffix(".py")).is_file():
            used.add(path)
    return used
