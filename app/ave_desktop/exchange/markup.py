"""Writes XML and HTML as text, element by element, so that a long timeline is never held as a tree."""

from html import escape

from ave_desktop.exchange.text import legible

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_BREAKS = str.maketrans({"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})


def _escaped(value: object) -> str:
    return escape(legible(value)).translate(_BREAKS) if isinstance(value, str) else str(value)


def opening(name: str, /, **attributes: object) -> str:
    """Attributes that are None are left out."""
    pairs = "".join(f' {key}="{_escaped(value)}"' for key, value in attributes.items() if value is not None)
    return f"<{name}{pairs}>"


def leaf(name: str, text: object, /, **attributes: object) -> str:
    """An element that holds text."""
    return f"{opening(name, **attributes)}{_escaped(text)}</{name}>\n"


def leaves(**texts: object) -> str:
    return "".join(leaf(name, text) for name, text in texts.items())


def element(name: str, /, *children: str, **attributes: object) -> str:
    """An element that holds others, which these functions have made."""
    start, inner = opening(name, **attributes), "".join(children)
    return f"{start}\n{inner}</{name}>\n" if inner else f"{start[:-1]}/>\n"
