"""The one query language of the search bar, the command line and bins."""

import re
import unicodedata

from ave_desktop.core.errors import UsageError
from ave_desktop.core.query import WORDS, Query, Term
from ave_desktop.core.shot import Pick
from ave_desktop.core.vocabulary import ATTRIBUTES, find_attribute

MAX_CHARACTERS = 2000
MAX_VALUES = 200
OTHER_FIELDS = ("said", "clip", "scene", "setup", "keyword", "note", "rating", "pick", "like")

_VALUE = r'"(?:[^"]|"")*"|[^\s",]+'
_TERM = re.compile(rf"\s*(-)?(?:([A-Za-z][\w-]*):\s*)?((?:{_VALUE})(?:\s*,\s*(?:{_VALUE}))*)[\s,]*")
_TYPOGRAPHY = str.maketrans("“”„«»–—−：，", '"""""---:,')


def parse_query(typed: str) -> Query:
    if len(typed) > MAX_CHARACTERS:
        raise UsageError(f"A search can be {MAX_CHARACTERS} characters long at most.")
    text = unicodedata.normalize("NFC", typed).translate(_TYPOGRAPHY).strip()
    terms: list[Term] = []
    position, in_phrase = 0, False
    while position < len(text):
        match = _TERM.match(text, position)
        if not match:
            problem = "has no closing quote" if text[position] == '"' else "can't be read"
            raise UsageError(f"The search {problem}: {text[position:]}")
        term = _term(match[2], match[3], bool(match[1]))
        bare = term.field == WORDS and not term.excluded and '"' not in match[3]
        if bare and in_phrase:  # Words in a row describe one picture.
            *earlier, last = terms.pop().values
            term = Term(WORDS, (*earlier, f"{last} {term.values[0]}", *term.values[1:]))
        terms.append(term)
        position, in_phrase = match.end(), bare
    if sum(len(term.values) for term in terms) > MAX_VALUES:
        raise UsageError(f"A search can hold {MAX_VALUES} values at most.")
    return Query(tuple(terms))


def _term(name: str | None, listed: str, excluded: bool) -> Term:
    values = [(v[1:-1].replace('""', '"') if v[0] == '"' else v).strip() for v in re.findall(_VALUE, listed)]
    if not all(values) or (name is None and listed.endswith(":")):
        raise UsageError(f"{f'{name}:' if name else listed} needs something to look for.")
    if name is None:
        return Term(WORDS, tuple(values), excluded)
    if attribute := find_attribute(name):
        return Term(attribute.name, tuple(map(attribute.value, values)), excluded)
    field = name.casefold()
    if field not in OTHER_FIELDS:
        known = ", ".join([*(a.short for a in ATTRIBUTES.values()), *OTHER_FIELDS])
        raise UsageError(f"There is no “{name}:” to search by. There are: {known}.")
    return Term(field, tuple(_checked(field, value) for value in values), excluded)


def _checked(field: str, value: str) -> str:
    if field == "rating" and not re.fullmatch(r"[0-5]\+?", value):
        raise UsageError(f"rating takes 0 to 5, or 3+ for three and more, not “{value}”.")
    if field == "like" and not re.fullmatch(r"[0-9]{1,18}", value):
        raise UsageError(f"like takes the number of a shot, not “{value}”.")
    if field == "pick":
        if value.casefold() not in (*Pick, "none"):
            raise UsageError(f"pick takes select, reject or none, not “{value}”.")
        return value.casefold()
    return value
