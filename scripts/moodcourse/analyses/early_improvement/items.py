"""The topics of the built-in scales' items. They are not the items' wording."""

import re

from moodcourse.analyses.early_improvement.plan import Plan

_HAMD17 = (
    "depressed mood; guilt; suicide; insomnia, early; insomnia, middle; insomnia, late; work and interests; "
    "retardation; agitation; anxiety, psychic; anxiety, somatic; appetite; fatigue; libido; hypochondriasis; "
    "weight loss; insight"
)
_HAMD21 = f"{_HAMD17}; diurnal variation; depersonalisation; paranoia; obsessions"
_TOPICS = {
    "HAMD-17": _HAMD17,
    "HAMD-21": _HAMD21,
    "HAMD-24": f"{_HAMD21}; helplessness; hopelessness; worthlessness",
    "CES-D": "being bothered; appetite; the blues; self-worth; concentration; depressed mood; effort; hope; failure; "
    "fear; sleep; happiness; talking less; loneliness; unfriendliness; enjoyment; crying; sadness; being disliked; "
    "drive",
    "EPDS": "laughter; anticipation; self-blame; worry; panic; coping; sleep; sadness; crying; self-harm",
    "GAD-7": "nervousness; control of worry; excess worry; relaxing; restlessness; irritability; dread",
    "MADRS": "sadness, apparent; sadness, reported; tension; sleep; appetite; concentration; lassitude; "
    "loss of feeling; pessimism; suicide",
    "PHQ-9": "interest; depressed mood; sleep; fatigue; appetite; self-worth; concentration; psychomotor; suicide",
    "QIDS-16": "insomnia, early; insomnia, middle; insomnia, late; hypersomnia; sadness; appetite, less; "
    "appetite, more; weight loss; weight gain; concentration; self-worth; suicide; interest; energy; slowing; "
    "restlessness",
    "BDI-II": "sadness; pessimism; failure; pleasure; guilt; punishment; self-dislike; self-criticism; suicide; "
    "crying; agitation; interest; indecision; worthlessness; energy; sleep; irritability; appetite; concentration; "
    "fatigue; libido",
}


def topics(plan: Plan) -> dict[int, str]:
    """By item number. None unless the data have all items of a built-in scale."""
    named = _TOPICS[plan.scale.name].split("; ") if plan.scale.name in _TOPICS else []
    return dict(enumerate(named, 1)) if len(named) == plan.items else {}


def item_name(plan: Plan, number: int) -> str:
    topic = topics(plan).get(number)
    return f"{number} ({topic})" if topic else str(number)


def with_topics(plan: Plan, term: str) -> str:
    return re.sub(r"(?<=\bitem )\d+(?= improved| at baseline)", lambda found: item_name(plan, int(found[0])), term)
