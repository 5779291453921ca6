"""Number the tables and figures once, so that the page, the Word file and the workbook agree."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from moodcourse.reporting.document import Exhibit, Section

LEGEND = "Intervals are 95% intervals, and a dash is a value that could not be estimated."


def numbered(sections: Iterable[Section]) -> list[Section]:
    """Each exhibit gains a `label`, like "Table 3", and each checklist the labels of the exhibits that it names."""
    counts: Counter[str] = Counter()

    def labelled(exhibit: Exhibit) -> Exhibit:
        counts[exhibit["kind"]] += 1
        return exhibit | {"label": f"{exhibit['kind']} {counts[exhibit['kind']]}"}

    done = []
    for section in sections:
        exhibits = list(map(labelled, section["exhibits"]))
        checklists = [labelled(_with_references(checklist, exhibits)) for checklist in section["checklists"]]
        done.append(section | {"exhibits": exhibits, "checklists": checklists})
    return done


def _with_references(checklist: Exhibit, exhibits: list[Exhibit]) -> Exhibit:
    """The start of a title names the first exhibit that has it."""

    def label(quoted: re.Match[str]) -> str:
        return next((each["label"] for each in exhibits if each["title"].startswith(quoted[1])), quoted[0])

    return checklist | {"rows": [[*row[:-1], re.sub("“(.+?)”", label, row[-1])] for row in checklist["rows"]]}


def tables_of(section: Section) -> Iterator[Exhibit]:
    """With a `heading` that can stand alone, and a `footnote`."""
    for exhibit in (*section["exhibits"], *section["checklists"]):
        if exhibit["kind"] == "Table":
            source = f" Source: {section['folder']}/{exhibit['source']}" if exhibit["source"] else ""
            mark = " (simulated data)" if section["simulated"] and "simulated data" not in exhibit["title"] else ""
            heading = f"{exhibit['label']}. {exhibit['title']}{mark}"
            yield exhibit | {"heading": heading, "footnote": exhibit["caption"] + source}


def column_letters(table: Exhibit, most: int) -> list[int]:
    """How many letters wide each column should be. A header may break between its words."""
    return [
        min(max(*map(len, name.split() or [""]), *map(len, cells), 2), most)
        for name, *cells in zip(table["header"], *table["rows"], strict=True)
    ]
