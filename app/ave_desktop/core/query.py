"""A search, parsed. A shot must meet every term, and any one value of a term."""

from dataclasses import dataclass, replace
from itertools import pairwise

WORDS = "words"
"""The field of free words."""


@dataclass(frozen=True)
class Term:
    field: str
    """An attribute's name, WORDS, or one of the parser's other fields."""
    values: tuple[str | None, ...]
    excluded: bool = False

    def __str__(self) -> str:
        values = ",".join(_quoted(value) for value in self.values)
        return ("-" if self.excluded else "") + (values if self.field == WORDS else f"{self.field}:{values}")


def _quoted(value: str | None) -> str:
    if value is None:
        return "none"
    return value if value[0] != "-" and value.replace("-", "").isalnum() else '"' + value.replace('"', '""') + '"'


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...] = ()

    def __str__(self) -> str:
        texts = [str(term) for term in self.terms]
        for place, (before, term) in enumerate(pairwise(self.terms), 1):
            if before.field == term.field == WORDS and not term.excluded and '"' not in texts[place]:
                texts[place] = ",".join(f'"{value}"' for value in term.values)  # Or it would join the phrase before.
        return " ".join(texts)

    def wanted(self, field: str) -> tuple[str | None, ...]:
        return tuple(v for term in self.terms if term.field == field and not term.excluded for v in term.values)

    def without(self, field: str) -> Query:
        """The same search, no longer asking for any value of that field. Exclusions stay."""
        return Query(tuple(term for term in self.terms if term.field != field or term.excluded))

    def toggled(self, field: str, value: str) -> Query:
        """With that value added to those wanted, or taken from them."""
        wanted = dict.fromkeys(self.wanted(field))
        values = tuple(v for v in wanted if v != value) if value in wanted else (*wanted, value)
        rest = self.without(field)
        return replace(rest, terms=(*rest.terms, Term(field, values))) if values else rest
