"""Settings in the one form whose changes a workflow can track."""

import json
from typing import Any

from pydantic_core import to_jsonable_python


def plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Nested dicts, lists and scalars only, with sorted keys, so that equal settings look equal."""
    return json.loads(json.dumps(to_jsonable_python(settings), sort_keys=True))
