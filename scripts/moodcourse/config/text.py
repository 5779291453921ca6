"""Read a config file, refusing what YAML would quietly read as something else."""

import re
from pathlib import Path
from typing import Any

import yaml

from moodcourse.errors import Refusal


class _StrictLoader(yaml.SafeLoader):  # type: ignore[misc]
    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"'{key.value}' is given twice; keep one", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return node

    def compose_scalar_node(self, anchor: Any) -> Any:
        node = super().compose_scalar_node(anchor)
        # Octal 010 is 8, and 1:30 is 90.
        if node.tag.endswith((":int", ":float")) and re.fullmatch(r"[+-]?0+[1-7]\d+|.*:.*", node.value):
            problem = f"YAML reads {node.value} as another number; put it in quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        return node


def read_config(path: str | Path) -> dict[str, Any]:
    try:
        config = yaml.load(Path(path).read_text("utf-8"), _StrictLoader)
    except OSError as error:
        raise Refusal(f"{path} cannot be opened: {error.strerror}.") from None
    except UnicodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Refusal(f"{path}{line} cannot be read as YAML: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise Refusal(f"{path} cannot be read as YAML: {error}.") from None
    if not isinstance(config, dict):
        raise Refusal(f"{path} holds no keys and values. A config starts with `datasets:`.")
    return config
