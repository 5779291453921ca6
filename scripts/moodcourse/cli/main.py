"""Choose the command, and turn a refusal into a message."""

import argparse
import sys
from collections.abc import Sequence

from moodcourse.cli import init, predict
from moodcourse.errors import Refusal
from moodcourse.jobs.logs import STOPPED

COMMANDS = {"init": init, "predict": predict}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="moodcourse", description="Courses of depression, from patient-level data.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    options = parser.parse_args(arguments)
    try:
        COMMANDS[options.command].run(options)
    except Refusal as refusal:
        print(f"{STOPPED}{refusal}", file=sys.stderr)
        return 1
    return 0
