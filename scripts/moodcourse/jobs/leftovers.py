"""Results of an earlier config. They are moved out of the way, never deleted."""

import shutil
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

RESULTS = Path("results")
RETIRED = Path("retired")


def find_leftovers(folders: Collection[Path], wanted: Iterable[str], complete: bool) -> list[Path]:
    """What lies under the folders of analyses, comparisons and data sets, and is not wanted.

    `folders` are those of the config's analyses and data sets. `complete` says that `wanted` has every file between
    jobs too, and not just the final ones.
    """
    kept = {Path(path).resolve() for path in wanted}
    kept |= {parent for path in kept for parent in path.parents}
    return [
        path
        for kind in ("analyses", "comparisons", "datasets")
        for folder in sorted((RESULTS / kind).glob("*"))
        for path in sorted(folder.rglob("*"))
        if (folder not in folders or _can_be_judged(path.relative_to(folder), complete)) and path.resolve() not in kept
    ]


def retire(paths: Iterable[Path]) -> Path:
    """Move these to a dated folder, which is returned. Their times are kept, so that they count again if moved back."""
    folder = RETIRED / time.strftime("%Y-%m-%d_%H%M%S")
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, folder / path)
        with suppress(OSError):
            for parent in path.parents[:-3]:
                parent.rmdir()
    return folder


def _can_be_judged(path: Path, complete: bool) -> bool:
    # Fits in work/ stay, since they are used again if the config returns to them.
    if path.parts[0] == "work":
        return False
    return complete or path.parts[0] in ("tables", "figures") or (path.parts[0], path.suffix) == ("patients", ".csv")
