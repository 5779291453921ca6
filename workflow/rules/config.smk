# Load and check the config.

from contextlib import contextmanager

from moodcourse.config.project import load_config
from moodcourse.config.text import read_config
from moodcourse.errors import Refusal
from moodcourse.jobs.digest import refuse_stale_installation
from moodcourse.jobs.logs import STOPPED


@contextmanager
def plain_refusals():
    try:
        yield
    except Refusal as refusal:
        raise WorkflowError(f"{STOPPED}{refusal}") from None


# `configfile` merges, so the demonstration is loaded only when the user has no config of their own.
if not workflow.config_settings.configfiles and "datasets" not in config:
    FOUND = next(path for path in ("config/config.yaml", str(ROOT / "config/config.yaml")) if Path(path).exists())
    with plain_refusals():
        read_config(FOUND)

    configfile: FOUND


with plain_refusals():
    refuse_stale_installation(sys.path[1:])
    if workflow.modifier.path_modifier.prefix or workflow.modifier.path_modifier.modifies_prefixes:
        raise Refusal("As a module it writes to results/ and logs/ only. Remove `prefix` or `replace_prefix`.")
    for path in workflow.configfiles:
        read_config(path)
    PROJECT = load_config(config)
