"""The parts of a report. Each analysis writes one Section, and the page knows nothing of methods."""

import base64
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

# Plain JSON values, since a section is written by one job and read by another.
Exhibit = dict[str, Any]
Section = dict[str, Any]


def table(
    title: str,
    caption: str,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    source: str,
    text_columns: int = 1,
) -> Exhibit:
    """The first `text_columns` are aligned as text and the rest as numbers. `source` names the CSV file."""
    cells = [[str(cell) for cell in row] for row in rows]
    if header[-1] == "Note" and not any(row[-1] for row in cells):
        header, cells = header[:-1], [row[:-1] for row in cells]
    return {
        "title": title,
        "caption": caption,
        "header": list(header),
        "rows": cells,
        "source": source,
        "text_columns": text_columns,
    }


def figure(title: str, caption: str, png: str | Path) -> Exhibit:
    image = base64.b64encode(Path(png).read_bytes()).decode()
    return {"title": title, "caption": caption, "image": image, "source": f"figures/{Path(png).stem}.pdf"}


def beside_published(papers: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> Exhibit:
    """Each row holds a cell for each name in `header`, then our figure, then the paper's."""
    titles = " and ".join(dict.fromkeys(f"“{paper}”" for paper in papers))
    caption = f"A check that the simulation is plausible, not a replication: the patients of {titles} are not public."
    title = "The simulated data beside the published study"
    return table(title, caption, [*header, "Simulated", "Published"], rows, "tables/", len(header))


def checklist(title: str, caption: str, items: Iterable[tuple[str, str, str]]) -> Exhibit:
    """Each item is its number, what to report, and this run's answer: '' where only the authors can know it."""
    rows = ([number, asked, answer or "For the authors."] for number, asked, answer in items)
    return table(title, caption, ["Item", "What to report", "In this run"], rows, "", text_columns=3)


def section(
    title: str,
    folder: str,
    simulated: bool,
    findings: Iterable[str],
    cautions: Iterable[str],
    exhibits: Iterable[Exhibit],
    methods: Iterable[str] = (),
    checklists: Iterable[Exhibit] = (),
) -> Section:
    """`folder` is where the exhibits' sources are, under results/. The sentences of `methods` make one paragraph."""
    return {
        "title": title,
        "folder": folder,
        "simulated": simulated,
        "findings": list(findings),
        "cautions": list(cautions),
        "exhibits": list(exhibits),
        "methods": " ".join(methods),
        "checklists": list(checklists),
    }
