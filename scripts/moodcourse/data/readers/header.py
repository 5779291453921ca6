"""Find the wanted columns among a file's, and the row that names them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from moodcourse.cells import as_number, as_text, name_key
from moodcourse.errors import Refusal, suggestion

HEADER_SEARCH_ROWS = 50


@dataclass(frozen=True)
class Wanted:
    required: Mapping[str, str]
    """Each column, and the config key that names it."""
    optional: Sequence[str] = ()
    every_column: bool = False

    def found_in(self, row: Sequence[str]) -> int:
        keys = set(map(name_key, row))
        return sum(name_key(name) in keys for name in self.required)

    def likeness(self, row: Sequence[str]) -> tuple[int, int]:
        """Highest for the header: the row that holds most of the required columns, and then most words."""
        return self.found_in(row), sum(bool(text) and as_number(text) is None for text in map(as_text, row))

    def locate(self, path: str, header: Sequence[str]) -> dict[str, int]:
        """The position of each column, under the name it was asked for by."""
        names = [as_text(name) for name in header]
        alike = defaultdict(list)
        for position, name in enumerate(names):
            alike[name_key(name)].append(position)

        def position_of(name: str) -> int:
            candidates = alike[name_key(name)]
            positions = [position for position in candidates if names[position] == name] or candidates
            if len(positions) > 1:
                raise Refusal(f"{path} has {len(positions)} columns named '{name}'. Rename all but one.")
            if not positions:
                hint = suggestion(name, filter(None, names))
                if not any(map(str.isalpha, "".join(names[1:] or names))):
                    hint = "If the file has no header, list its columns' names under the key columns."
                raise Refusal(f"{path} has no column '{name}', which the config gives as {self.required[name]}. {hint}")
            return positions[0]

        present = [name for name in self.optional if alike[name_key(name)]]
        located = {name: position_of(name) for name in [*self.required, *present]}
        if self.every_column:
            taken = set(located.values())
            located |= {name: position_of(name) for at, name in enumerate(names) if name and at not in taken}
        return located
