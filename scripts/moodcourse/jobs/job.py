"""What every script does around its work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from moodcourse.jobs.logs import logged

RECORD = Path("results/provenance.json")
RESOLVED_CONFIG = Path("results/config.yaml")


@contextmanager
def job(snakemake: Any) -> Iterator[Any]:
    """Log the work, and hand it the rule's settings."""
    with logged(snakemake.log[0]):
        if not snakemake.output[0].startswith("results/validation/"):
            _withdraw_record()
        yield snakemake.params.settings


def _withdraw_record() -> None:
    """It would vouch for results that are about to change. It is written again when all of them are up to date."""
    with suppress(FileNotFoundError):
        if b'"result_sha256"' in RECORD.read_bytes():
            RESOLVED_CONFIG.unlink(missing_ok=True)
            RECORD.unlink()
