"""Draft a config: what the files tell is filled in, and what they do not is marked."""

import re
from collections.abc import Sequence
from pathlib import Path

from moodcourse.cells import name_key
from moodcourse.cli.drafting import looks
from moodcourse.cli.drafting.lines import choices, entry, flow_style, nested
from moodcourse.cli.drafting.looks import column_like, only
from moodcourse.cli.drafting.visits import UNITS, draft_schedule, draft_visits, is_wide
from moodcourse.config.scales import SCALES
from moodcourse.data.readers.source import Source
from moodcourse.errors import Refusal, first_few

_CONTROLS = re.compile(r"placebo|pbo|control|tau|usual care|wait.?list", re.IGNORECASE)


def draft_config(paths: Sequence[str], encoding: str | None = None, sheet: str | None = None) -> str:
    """Each file of scores becomes a data set, and they share any file of patients or of relapse."""
    roles: dict[str, list[Source]] = {"visits": [], "subjects": [], "relapse": []}
    for path in dict.fromkeys(paths):
        source = looks.open_whole(path, encoding, sheet)
        roles[looks.role_of(source)].append(source)
    if not roles["visits"]:
        if not roles["subjects"]:
            raise Refusal("These look like files of relapse. Give the file of scores too.")
        roles["subjects"].sort(key=lambda source: len(looks.score_columns(source)))
        roles["visits"].append(roles["subjects"].pop())
    for role in ("subjects", "relapse"):
        if len(roles[role]) > 1:
            found = first_few(source.path for source in roles[role])
            raise Refusal(f"Several files look like the file of {role}: {found}. Give one of them.")
    datasets: dict[str, list[str]] = {}
    for scores in roles["visits"]:
        name = re.sub(r"[^a-z0-9]+", "_", Path(scores.path).stem.lower())[:50].strip("_") or "trial"
        name += f"_{len(datasets) + 1}" if name in datasets else ""
        datasets[name] = _dataset(scores, next(iter(roles["subjects"]), None), next(iter(roles["relapse"]), None))
    analyses = [
        entry("effect" if len(datasets) == 1 else f"effect_{name}", {"method": "treatment_effect", "dataset": name})
        for name, body in datasets.items()
        if any(line.startswith("control:") for line in body)
    ]
    analyses.append(entry("partition", {"method": "principal_points", "dataset": next(iter(datasets))}))
    lines = [
        "# Drafted from the files' column names, so read it through. docs/config.md has every key.",
        *nested("datasets", [line for name, body in datasets.items() for line in nested(flow_style(name), body)]),
        "",
        "# Without analyses, a run gives the data check alone.",
        *(f"# {line}" for line in nested("analyses", analyses)),
    ]
    return "\n".join(lines) + "\n"


def _dataset(scores: Source, subjects: Source | None, relapse: Source | None) -> list[str]:
    register = subjects or scores
    others = [source for source in (subjects, relapse) if source]
    visits, scale = draft_visits(scores)
    lines = [entry("scale", scale, f"{', '.join(SCALES)}, or like {{min: 0, max: 60}}")]
    subject = column_like(looks.SUBJECTS, scores, *others)
    if subject or others or not is_wide(scores):
        lines.append(entry("subject", subject, "" if subject else f"patient IDs: {choices(register.columns)}"))
    else:
        lines.append("# No column of IDs was found, so patients are numbered by row.")
    if (trial := column_like(looks.TRIALS, register)) and len(register.written(trial)) > 1:
        lines.append(entry("trial", trial))
    if arm := column_like(looks.ARMS, register):
        lines += [entry("arm", arm), *([_control(register, arm)] if len(register.written(arm)) > 1 else [])]
    else:
        lines.append("# No column of arms was found. If there is one, give arm and control.")
    covariates = [name for kind in ("age interviewage", "sex gender") if (name := column_like(kind, register))]
    lines += [entry("covariates", covariates)] if covariates else []
    lines += [*draft_schedule(scores), *nested("visits", [*_file(scores), *visits])]
    lines += nested("subjects", _file(subjects)) if subjects else []
    return lines + (nested("relapse", [*_file(relapse), *_relapse(relapse)]) if relapse else [])


def _file(source: Source) -> list[str]:
    return [entry(key, value) for key, value in source.config.model_dump(exclude_defaults=True).items()]


def _control(source: Source, arm: str) -> str:
    arms = list(source.labels(arm).dropna().unique())
    control = only(filter(_CONTROLS.fullmatch, arms))
    return entry("control", control, "" if control else choices(arms))


def _relapse(source: Source) -> list[str]:
    lines = []
    if parameter := looks.parameter_column(source):
        codes = source.written(parameter)
        lines += nested("where", [entry(flow_style(parameter), only(codes), f"time to relapse: {choices(codes)}")])
    time = column_like("aval weeks? days? months? time", source)
    unit = only(unit for unit in ("days", "weeks", "months") if name_key(time or "").startswith(unit[:-1]))
    lines.append(entry("time", time, "from randomisation into discontinuation"))
    lines.append(entry("time_unit", unit, "" if unit else UNITS))
    outcome = column_like(looks.EVENTS, source)
    lines.append(entry("censored" if name_key(outcome or "") == "cnsr" else "event", outcome))
    if arm := column_like(f"trt02p {looks.ARMS}", source):
        return [*lines, entry("arm", arm), _control(source, arm)]
    if switch := column_like("switch.*", source):
        return [*lines, entry("switch", switch, "the time of the switch to placebo; blank if never")]
    return [*lines, entry("arm", None, choices(source.columns)), entry("control", None, "the placebo arm")]
