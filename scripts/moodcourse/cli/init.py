"""Look at data files and write a config for them."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from moodcourse.cli.output import new_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files of scores, patients and relapse, in any order")
    parser.add_argument("-o", "--output", type=Path, default=Path("config.yaml"), help="default: %(default)s")
    parser.add_argument("--encoding", help="of text files that are not UTF-8, UTF-16 or cp1252")
    parser.add_argument("--sheet", help="of workbooks that have several")


def run(options: Namespace) -> None:
    from moodcourse.cli.drafting.draft import draft_config
    from moodcourse.config.section import BLANK

    with new_file(options.output):
        text = draft_config(options.files, options.encoding, options.sheet)
        options.output.write_text(text, "utf-8")
    first = f"Replace each {BLANK} in it" if BLANK in text else "Read it through"
    print(f"Wrote {options.output}. {first}, then check the data with:")
    print(f"  moodcourse run --cores 1 --configfile {shlex.quote(str(options.output))}")
