"""Match another study's arms to those that a model was trained on."""

from collections.abc import Sequence

from moodcourse.data.cells import code_key


def match_arms(
    found: Sequence[str], control: str | None, known: Sequence[str], known_control: str | None
) -> dict[str, str | None]:
    """The known arm that each found one is, or None.

    Control is control, and the other arm is the other arm where each study has just one. The rest go by name.
    """
    if control is None or known_control not in known:
        by_name = {code_key(arm): arm for arm in known}
        return {arm: by_name.get(code_key(arm)) for arm in found}
    # The same code can mean placebo in one study and the drug in another.
    ours, theirs = [arm for arm in known if arm != known_control], [arm for arm in found if arm != control]
    active = {theirs[0]: ours[0]} if len(ours) == len(theirs) == 1 else match_arms(theirs, None, ours, None)
    return {control: known_control, **active}
