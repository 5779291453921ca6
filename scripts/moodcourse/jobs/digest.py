"""A digest of a script and of all the library code it reaches, so that an edit reruns just what uses it."""

import hashlib
import re
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from moodcourse.errors import Refusal

PACKAGE = Path(__file__).resolve().parents[1]
_INTERFACE = PACKAGE / "__init__.py"
# Parsing every module would take a fifth of a run that has nothing to do. A test holds this to what the parser finds.
_IMPORT = re.compile(r"(?:from|import) moodcourse\.?([\w.]*)(?: import (\([^)]*\)|.*))?")


@cache
def code_digest(*scripts: Path) -> str:
    reached = set(scripts)
    pending = list(scripts)
    while pending:
        new = used_by(pending.pop()) - reached
        reached |= new
        pending += new
    return _digest(reached)


def refuse_stale_installation(search_path: list[str]) -> None:
    """Jobs import an installed copy in preference to this one, and would run other code than was digested."""
    installed = PathFinder.find_spec(PACKAGE.name, search_path)
    if installed and installed.origin:
        other = Path(installed.origin).resolve().parent
        if other != PACKAGE and _digest(set(_modules(other).values())) != _digest(set(_modules(PACKAGE).values())):
            raise Refusal(
                f"The moodcourse installed in {other} differs from this workflow's. "
                "Remove it with `pip uninstall moodcourse`, or link this one with `pip install -e .`."
            )


def checksum(file: str | Path) -> str:
    """What `sha256sum` prints."""
    with Path(file).open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


_code_checksum = cache(checksum)


@cache
def used_by(file: Path) -> set[Path]:
    """The library modules that a file imports, the packages above them, and the data files beside it that it names."""
    # The interface imports nothing until a name is used, and whoever uses one is led to its module below.
    if file.suffix != ".py" or file == _INTERFACE:
        return set()
    text = file.read_text("utf-8")
    imported = _imports(text)
    of_interface = _imports(_INTERFACE.read_text("utf-8"))
    for module, names in _IMPORT.findall(text):
        if not module:
            wanted = re.findall(r"\w+", names)
            imported |= {name.rpartition(".")[0] for name in of_interface if name.split(".")[-1] in wanted or not names}
    imported |= {
        ".".join([*name.split(".")[:depth], "__init__"]) for name in imported for depth in range(name.count(".") + 2)
    }
    named = {path for path in _data_files(file.parent) if f'"{path.name}"' in text}
    return named | {path for name, path in _modules(PACKAGE).items() if name in imported}


def _imports(text: str) -> set[str]:
    """Each module that is named, alone and with each name that is taken from it, since that may be a module too."""
    return {
        f"{module}.{name}".strip(".")
        for module, names in _IMPORT.findall(text)
        for name in ("", *re.findall(r"(\w+)(?: as \w+)?", names))
    }


@cache
def _modules(package: Path) -> dict[str, Path]:
    named = {".".join(path.relative_to(package).with_suffix("").parts): path for path in package.rglob("*.py")}
    # A wheel keeps the workflow's scripts in there.
    return {name: path for name, path in named.items() if not name.startswith("bundle.")}


@cache
def _data_files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.*") if path.suffix != ".py"]


def _digest(files: set[Path]) -> str:
    return hashlib.sha256("".join(sorted(map(_code_checksum, files))).encode()).hexdigest()[:16]
