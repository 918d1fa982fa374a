"""Terms about what is written down: names, notes, keywords, ratings and groups."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from ave_desktop.core.clip import printable
from ave_desktop.core.query import Term
from ave_desktop.core.shot import Group, Shot
from ave_desktop.core.spelling import finder, fold, spell

_INNER_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)")
"""As in BeachDay and C0012."""


def _is_group(group: Group | None, value: str) -> bool:
    return value == "none" if group is None else value in (str(group.id), fold(group.title))


_FIELDS: dict[str, Callable[[Shot, str], bool]] = {
    "clip": lambda shot, value: value in fold(printable(shot.clip.path if "/" in value else shot.clip.path.name)),
    "scene": lambda shot, value: _is_group(shot.scene, value),
    "setup": lambda shot, value: _is_group(shot.setup, value),
    "keyword": lambda shot, value: value in map(fold, shot.keywords),
    "note": lambda shot, value: value in fold(shot.note),
    "rating": lambda shot, value: shot.rating >= int(value[0]) if "+" in value else shot.rating == int(value),
    "pick": lambda shot, value: (shot.pick or "none") == value,
}


def field_test(term: Term) -> Callable[[Shot], bool]:
    meets, values = _FIELDS[term.field], [fold(value or "") for value in term.values]
    return lambda shot: any(meets(shot, value) for value in values)


def mentioning(shots: Iterable[Shot], words: str) -> list[int]:
    """The shots whose clip's name, note and keywords hold each of the words between them."""
    patterns = [finder(word, plural=True) for word in spell(words).split()]

    @cache
    def holds(*texts: str) -> bool:
        written = " ".join(map(_spelling, texts))
        return all(pattern.search(written) for pattern in patterns) if patterns else words in "".join(texts)

    return [shot.id for shot in shots if holds(shot.clip.path.stem, shot.note, *shot.keywords)]


@lru_cache(2**16)
def _spelling(text: str) -> str:
    return spell(_INNER_START.sub("-", text))
