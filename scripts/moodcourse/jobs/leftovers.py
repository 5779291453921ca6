"""Results of an earlier config. They are moved out of the way, never deleted.

The manifest lists every path that a run has been asked to write. What is not in it is the user's, and stays.
"""

import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MANIFEST = Path("results/work/manifest.txt")
RETIRED = Path("retired")


def add_to_manifest(paths: Iterable[str]) -> None:
    _write_manifest(_read_manifest().union(paths))


def retire_leftovers(wanted: Iterable[str]) -> Path | None:
    """Move what is in the manifest and no longer wanted to a dated folder, which is returned if there was any.

    Their times are kept, so that they count again if they are moved back.
    """
    kept = {Path(path).resolve() for path in wanted}
    kept |= {parent for path in kept for parent in path.parents}
    listed = _read_manifest()
    unwanted = {path for path in listed if Path(path).resolve() not in kept}
    leftovers = [path for path in map(Path, sorted(unwanted)) if path.exists()]
    folder = RETIRED / time.strftime("%Y-%m-%d_%H%M%S")
    for path in leftovers:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, folder / path)
        with suppress(OSError):
            for parent in path.parents[:-3]:
                parent.rmdir()
    _write_manifest(listed - unwanted)
    return folder if leftovers else None


def _read_manifest() -> set[str]:
    paths = MANIFEST.read_text("utf-8").splitlines() if MANIFEST.exists() else []
    return {path for path in paths if path.startswith("results/") and ".." not in Path(path).parts}


def _write_manifest(paths: set[str]) -> None:
    MANIFEST.parent.mkdir(parents=True, exist_ok=True)
    MANIFEST.write_text("".join(f"{path}\n" for path in sorted(paths)), "utf-8")
