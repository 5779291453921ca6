"""Put the workflow into the wheel, inside the package and laid out as in the checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = ("workflow", "scripts/*/*.py", "envs/moodcourse.*", "config/config.yaml")


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for path in (path for part in PARTS for path in root.glob(part) if path.parent.name != "moodcourse"):
            build_data["force_include"][str(path)] = f"moodcourse/bundle/{path.relative_to(root).as_posix()}"
