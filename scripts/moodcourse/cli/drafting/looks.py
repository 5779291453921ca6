"""What a file's column names and values say of it. Where they leave a doubt, the answer is None."""

import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from moodcourse.cells import as_number, name_key
from moodcourse.config.files import FileConfig
from moodcourse.data.flow import Flow
from moodcourse.data.readers.cdisc import PARAMETERS
from moodcourse.data.readers.formats import WORKBOOKS
from moodcourse.data.readers.source import Source
from moodcourse.errors import Refusal

# Names without case, spaces or underscores, the likeliest first.
SUBJECTS = "usubjid srcsubjectid subjectkey recordid (subject|subj|patient|participant|pat|pt|p)?id subject patient"
ARMS = "trt01p trtp arm treatment therapy trt treatmentgroup intervention group"
TRIALS = "studyid study trial"
TIMES = "ady qsdy rsdy weeks? wk (study|rel)?days? months? redcapeventname avisit visit time occasion .*date"
EVENTS = "cnsr relapsed?"
_DEPRESSION = re.compile(r"ham.?d|hdrs|hrsd|madrs|phq|qids|bdi|cesd|depress", re.IGNORECASE)
# A bare HAMD or BDI could be any version of the scale.
_SCALES = {
    "hamd17": r"(ham.?d|hdrs|hrsd).*17|17.item ham",
    "madrs": r"madrs|montgomery",
    "phq9": r"phq.?9",
    "qids16": r"qids",
    "bdi2": r"bdi.?(ii|2(?!\w))",
}


def open_whole(path: str, encoding: str | None, sheet: str | None) -> Source:
    is_workbook = Path(path).suffix.lower() in WORKBOOKS
    try:
        config = FileConfig(path=path, encoding=None if is_workbook else encoding, sheet=sheet if is_workbook else None)
    except ValidationError as error:
        raise Refusal(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    return Source("file", config, {}, Flow(), every_column=True)


def column_like(patterns: str, source: Source, *also_in: Source) -> str | None:
    shared = [name for name in source.columns if all(name_key(name) in map(name_key, s.columns) for s in also_in)]
    for pattern in patterns.split():
        if found := [name for name in shared if re.fullmatch(pattern, name_key(name)) and source.written(name)]:
            return only(found)
    return None


def only(options: Iterable[str]) -> str | None:
    found = list(options)
    return found[0] if len(found) == 1 else None


def parameter_column(source: Source) -> str | None:
    return column_like(" ".join(map(name_key, PARAMETERS)), source)


def is_numeric(source: Source, column: str) -> bool:
    return all(as_number(text) is not None for text in source.written(column))


def names_a_scale(text: str) -> bool:
    return bool(_DEPRESSION.search(text))


def score_columns(source: Source) -> list[str]:
    named = list(filter(names_a_scale, source.columns))
    named = named or [name for name in source.columns if re.search("score|total", name, re.IGNORECASE)]
    return [name for name in named if is_numeric(source, name)]


def scale_named_in(text: str) -> str | None:
    return only(name for name, pattern in _SCALES.items() if re.search(pattern, text, re.IGNORECASE))


def role_of(source: Source) -> str:
    if column_like(EVENTS, source) and not score_columns(source):
        return "relapse"
    subject = column_like(SUBJECTS, source)
    repeated = subject is not None and max(source.counts(subject).values()) > 1
    timed = column_like(TIMES, source) is not None
    return "visits" if parameter_column(source) or (timed and (repeated or score_columns(source))) else "subjects"
