"""Run the workflow. Any other argument goes to Snakemake, like --cores 2 --configfile trial.yaml."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from moodcourse.cli.display import follow
from moodcourse.errors import Refusal
from moodcourse.jobs.closing import CLOSING_FILE
from moodcourse.jobs.digest import PACKAGE
from moodcourse.jobs.logs import STOPPED


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET ...] [--resume] [--verbose] [SNAKEMAKE'S OPTIONS]"
    parser.add_argument("--resume", action="store_true", help="lift the lock that a killed run left, and go on")
    parser.add_argument("--verbose", action="store_true", help="show Snakemake's own output")


def run(options: Namespace) -> None:
    _check_configs(options.passed_on)
    bundled = PACKAGE / "bundle"
    workflow = (bundled if bundled.exists() else PACKAGE.parents[1]) / "workflow"
    # -P keeps the user's own Python files from being imported in place of a package.
    command = [sys.executable, "-P", "-m", "snakemake", *_with_our_profiles(options.passed_on, workflow)]
    # Ours go last, since an option that takes a list would swallow a target that follows it.
    end = command.index("--") if "--" in command else len(command)
    command[end:end] = ["--snakefile", str(workflow / "Snakefile")]
    if options.resume:
        _call([*command[:end], "--unlock", *command[end:]], options.verbose, silent=True)
    _call(command, options.verbose)


def _call(command: list[str], verbose: bool, silent: bool = False) -> None:
    """Exits with Snakemake's status if that shows a failure."""
    with TemporaryDirectory() as folder:
        (closing := Path(folder, "closing.txt")).touch()
        status, progress = follow(command, os.environ | {CLOSING_FILE: str(closing)}, verbose)
        last_words = closing.read_text("utf-8").strip()
    output = "".join(progress.lines)
    if STOPPED in output:
        # The workflow refused before any job, and Snakemake wrapped that in an error of its own.
        last_words = re.split(r'\n(?:  File "|Elapsed time)', output[output.index(STOPPED) :])[0].strip()
    elif "LockException" in output:
        last_words = f"{STOPPED}another run holds a lock on this folder. If that run was killed, add --resume."
    elif (status and STOPPED not in last_words) or not (progress.has_jobs or silent):
        print(output, end="", file=sys.stderr)
    elif not last_words and not silent and not verbose:
        last_words = "The targets are up to date."
    if last_words:
        print(last_words, file=sys.stderr)
    if status:
        sys.exit(status if status > 0 else 128 - status)


def _with_our_profiles(arguments: list[str], workflow: Path) -> list[str]:
    """Snakemake would take any folder named slurm/ for the profile of that name, even one that holds only logs."""
    if not Path("slurm").is_dir() or any(Path("slurm").glob("config*.yaml")):
        return arguments
    words = [part for word in arguments for part in (word.split("=") if word == "--workflow-profile=slurm" else [word])]
    return [
        str(workflow / "profiles/slurm") if pair == ("--workflow-profile", "slurm") else pair[1]
        for pair in pairwise(["", *words])
    ]


def _check_configs(arguments: list[str]) -> None:
    """Snakemake reads these before the workflow can, and answers a fault with a traceback."""
    from moodcourse.config.text import read_config

    parser = ArgumentParser(prog="moodcourse run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[])
    for position, path in enumerate(parser.parse_known_args(arguments)[0].configfile):
        if position and Path(path).suffix not in (".yaml", ".yml", ".json") and not Path(path).is_file():
            raise Refusal(f"There is no config file '{path}'. If it is a target, put it before --configfile.")
        read_config(path)
