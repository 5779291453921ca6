"""What ADaM and SDTM files say of their own rows, which is heeded without being configured."""

from moodcourse.cells import label_key, name_key
from moodcourse.config.files import VISIT_LABELS
from moodcourse.data.readers.source import BASELINE_FLAGS, Source
from moodcourse.errors import Refusal, first_few

IMPUTED = "DTYPE"
STATUSES = ("QSSTAT", "RSSTAT")
PARAMETERS = ("PARAMCD", "QSTESTCD", "RSTESTCD")
# One patient has one of each.
IDENTITIES = ("STUDYID", "USUBJID")


def visit_markers(time: str | None) -> list[str]:
    """The columns to read from a file of scores if it has them."""
    labels = [VISIT_LABELS[time.upper()]] if time and time.upper() in VISIT_LABELS else []
    return [IMPUTED, *STATUSES, *PARAMETERS, *BASELINE_FLAGS, *labels]


def exclude_unobserved(source: Source) -> None:
    """Carried-forward rows would pass for observations."""
    if source.has(IMPUTED) and not source.filters_on(IMPUTED):
        source.exclude(source.labels(IMPUTED).notna() & ~source.baseline_flags(), "imputed (DTYPE is set)")
    for column in filter(source.has, STATUSES):
        source.exclude(source.convert(column, lambda text: label_key(text) == "notdone", bool), "marked NOT DONE")


def refuse_mixed_parameters(source: Source, told_apart_by: str | None = None) -> None:
    """Items, totals and other scales share one column of values."""
    present = list(filter(source.has, PARAMETERS))
    if any(source.filters_on(column) or name_key(column) == name_key(told_apart_by or "") for column in present):
        return
    for column in present[:1]:
        if len(codes := sorted(source.labels(column).dropna().unique())) > 1:
            raise Refusal(
                f"{source.path}, column '{column}' holds several parameters: {first_few(codes, 30)}. "
                f"Choose one, like where: {{{column}: {codes[-1]}}}."
            )
