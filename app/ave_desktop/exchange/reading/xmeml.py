"""Reads the video tracks of Final Cut Pro 7 XML.

OpenTimelineIO's adapter expands entities, and leaves out nested sequences and the offsets of subclips.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ave_desktop.core.errors import AveError
from ave_desktop.exchange.reading.cut import Budget, Cut, Source, Use, chosen, exact_rate, nested, plain_path
from ave_desktop.exchange.reading.edl import count_label
from ave_desktop.exchange.xmeml import TICKS

MAX_DEPTH = 200
_ITEMS = ("clipitem", "generatoritem", "transitionitem")


def read_xmeml(content: bytes, name: str | None) -> Cut:
    root = _parse(content)
    if root.tag == "fcpxml":
        raise AveError("It is FCPXML, which can't be read. Convert it to FCP7 XML or OTIO, as Resolve can.")
    if root.tag != "xmeml":
        raise AveError("It is not Final Cut Pro 7 XML.")
    reader = _Reader(root)
    inner = {reader.whole(sequence) for sequence in root.iterfind(".//clipitem/sequence")}
    every = list(dict.fromkeys(map(reader.whole, root.iter("sequence"))))
    outer = [sequence for sequence in every if sequence not in inner] or every
    sequence = chosen([(_text(sequence, "name"), sequence) for sequence in outer], name)
    rate = _rate(sequence)
    uses = list(reader.uses(sequence, rate, ()))
    ends = (_number(item, "end", 0) for item in sequence.iterfind("media/video/track/*") if item.tag in _ITEMS)
    return Cut(_text(sequence, "name"), rate, uses, max([_number(sequence, "duration", 0), *ends]) / rate)


def _parse(content: bytes) -> Element:
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise AveError(f"Its elements are nested more than {MAX_DEPTH} deep.")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse(*_: object) -> NoReturn:
        raise AveError("It declares XML entities or attributes of its own, which no NLE writes and which aren't read.")

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise AveError(f"It is not well-formed XML: {error}.") from error
    return builder.close()


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _number(element: Element, path: str, default: int | None = None) -> int:
    text = _text(element, path)
    try:
        return default if not text and default is not None else round(float(text))
    except ValueError, OverflowError:
        owner = f"<{element.tag}> “{_text(element, 'name')}”"
        raise AveError(f"The <{path}> of {owner} should be a number, and is “{text[:40]}”.") from None


def _rate(element: Element, inherited: Fraction | None = None) -> Fraction:
    if inherited and not _number(element, "rate/timebase", 0):
        return inherited
    base = _number(element, "rate/timebase")
    return exact_rate(base / 1.001 if _text(element, "rate/ntsc").upper() == "TRUE" else base)


def _is_enabled(element: Element) -> bool:
    return _text(element, "enabled").upper() != "FALSE"


def _is_retimed(item: Element) -> bool:
    remaps = (effect for effect in item.iterfind("filter/effect") if _text(effect, "effectid") == "timeremap")
    settings = {_text(p, "parameterid"): p for effect in remaps for p in effect.iterfind("parameter")}
    if any(
        _text(settings[key], "value").upper() in ("TRUE", "1") for key in {"reverse", "variablespeed"} & {*settings}
    ):
        return True
    return "speed" in settings and _number(settings["speed"], "value", 100) != 100


def _edge(item: Element, side: str, neighbour: Element | None) -> tuple[int, int]:
    """Where an item starts or ends, and where the cut is. They differ under a transition, which -1 points to."""
    if (frame := _number(item, side)) >= 0:
        return frame, frame
    if neighbour is None or neighbour.tag != "transitionitem":
        raise AveError(f"“{_text(item, 'name')}” has no <{side}>, and no transition that would give it one.")
    start, end = _number(neighbour, "start"), _number(neighbour, "end")
    alignment = _text(neighbour, "alignment").removesuffix("-black")
    return start if side == "start" else end, {"start": start, "end": end}.get(alignment, (start + end) // 2)


def _in_point(item: Element, rate: Fraction, length: Fraction) -> Fraction:
    """Some programs count in and out at the sequence's rate, and some at the item's own. Their span tells which."""
    own, first = _rate(item, rate), _number(item, "in", 0)
    span = _number(item, "out", 0) - first
    counted = min((rate, own), key=lambda candidate: abs(span / candidate - length)) if span > 0 else rate
    at, exact = max(first, 0) / counted, Fraction(_number(item, "pproTicksIn", -1), TICKS)
    if exact >= 0 and abs(exact - at) < 1 / min(rate, own):
        at = exact
    return at + _number(item, "subclipinfo/startoffset", 0) / own


def _source(file: Element, rate: Fraction) -> Source:
    rate, origin = _rate(file, rate), Fraction(0)
    if (timecode := file.find("timecode")) is not None:
        counted, label = _rate(timecode, rate), _text(timecode, "string")
        origin = _number(timecode, "frame", 0) / counted
        if label and not origin:
            try:
                origin = count_label(label, counted, ";" in label or _text(timecode, "displayformat") == "DF") / counted
            except ValueError as error:
                raise AveError(f"In the file “{_text(file, 'name')}”, {error}.") from error
    path, duration = plain_path(_text(file, "pathurl")), _number(file, "duration", 0) / rate
    return Source((_text(file, "name"),), path, _text(file, "timecode/reel/name"), origin, duration or None)


class _Reader:
    def __init__(self, root: Element) -> None:
        self._defined = {(e.tag, e.get("id")): e for e in reversed(list(root.iter())) if len(e) and e.get("id")}
        self._budget = Budget()

    def whole(self, element: Element) -> Element:
        """An empty element stands for the one with the same id."""
        return element if len(element) else self._defined.get((element.tag, element.get("id")), element)

    def uses(self, sequence: Element, rate: Fraction, layer: tuple[int, ...]) -> Iterator[Use]:
        for number, track in enumerate(sequence.iterfind("media/video/track")):
            self._budget.spend(len(layer))
            items = [self.whole(item) for item in track if item.tag in _ITEMS] if _is_enabled(track) else []
            for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
                self._budget.spend(len(layer))
                if item.tag == "clipitem" and _is_enabled(item):
                    (start, cut_in), (end, cut_out) = _edge(item, "start", before), _edge(item, "end", after)
                    if end < start:
                        raise AveError(f"“{_text(item, 'name')}” ends before it starts.")
                    for use in self._item(item, start / rate, end / rate, rate, (*layer, number)):
                        yield use.cropped(cut_in / rate, cut_out / rate)

    def _item(
        self, item: Element, start: Fraction, end: Fraction, rate: Fraction, layer: tuple[int, ...]
    ) -> Iterator[Use]:
        at, retimed = _in_point(item, rate, end - start), _is_retimed(item)
        sequence, file = (None if (e := item.find(tag)) is None else self.whole(e) for tag in ("sequence", "file"))
        if sequence is not None:
            yield from nested(self.uses(sequence, _rate(sequence, rate), layer), at, start, end, retimed=retimed)
        elif file is None or not _text(file, "mediaSource"):  # That would be a title, a matte or an adjustment layer.
            source = Source(origin=Fraction(0)) if file is None else _source(file, _rate(item, rate))
            if not (source.path or any(source.names)):
                source = replace(source, names=(_text(item, "name"),))
            yield Use(start, end, source, at, retimed, layer)
