"""Categories and captions for `snakemake --report`, taken from the sections of our own report."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_KINDS = {".png": "Figures", ".csv": "Tables", ".json": "Model"}
_OWNERS = {"datasets": "Data set", "analyses": "Analysis", "comparisons": "Methods compared on"}
_STANDARD_CAPTIONS = {
    "report.html": "The findings of the whole run, with their tables and figures.",
    "provenance.json": "Checksums of the inputs and results, the seeds and the software versions.",
    "config.yaml": "The config of this run, with every default filled in.",
    "model.json": "The frozen model, which moodcourse predict applies to new patients.",
}


def place_in_report(result: str) -> dict[str, Any] | None:
    """None for what is left out: patients' data, and a figure's other formats."""
    path = Path(result)
    match path.parts[1:]:
        case [name] if name in _STANDARD_CAPTIONS:
            return {"category": "Whole run", "labels": {"file": name}}
        case [kind, name, "model.json"] | [kind, name, "tables" | "figures", _] if path.suffix in _KINDS:
            category = f"{_OWNERS[kind]} {name}"
            return {"category": category, "subcategory": _KINDS[path.suffix], "labels": {"file": path.name}}
    return None


def caption_file(folder: str | Path, result: str) -> Path:
    return Path(folder, f"{Path(result).relative_to('results')}.rst")


def write_captions(results: Iterable[str], sections: Iterable[dict[str, Any]], folder: str | Path) -> None:
    by_folder = {Path("results", section["folder"]): section for section in sections}
    for result in filter(place_in_report, results):
        path = Path(result)
        owner = Path(*path.parts[:3])
        paragraphs = _caption(path, owner, by_folder.get(owner, {}))
        file = caption_file(folder, result)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(f"{_as_plain_text(paragraph)}\n\n" for paragraph in paragraphs), "utf-8")


def _caption(path: Path, owner: Path, section: dict[str, Any]) -> list[str]:
    shown = [
        f"{exhibit['title']}. {exhibit['caption']}"
        for exhibit in section.get("exhibits", [])
        if (owner / exhibit["source"]).with_suffix("") == path.with_suffix("")
    ]
    unshown = f"{path.stem.replace('_', ' ').capitalize()}. The manual lists this file on the page of its method."
    return (shown or [_STANDARD_CAPTIONS.get(path.name, unshown)]) + ["Simulated data."] * section.get("simulated", 0)


def _as_plain_text(text: str) -> str:
    """Snakemake reads a caption as a Jinja template and then as reStructuredText, and captions quote users' labels."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
