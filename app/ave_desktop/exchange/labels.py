"""What is known of a shot, as the keywords, markers and columns that travel with it."""

from ave_desktop.core.shot import Shot
from ave_desktop.core.vocabulary import ATTRIBUTES

COLUMNS = (*(a.title for a in ATTRIBUTES.values()), "Setup", "Scene", "Rating", "Pick", "Keywords", "Comments")


def columns(shot: Shot) -> list[str]:
    """The values under COLUMNS."""
    return [
        *(shot.tags.get(name) or "" for name in ATTRIBUTES),
        *(group.title if group else "" for group in (shot.setup, shot.scene)),
        str(shot.rating or ""),
        shot.pick or "",
        ", ".join(shot.keywords),
        shot.note,
    ]


def keywords(shot: Shot) -> list[str]:
    """NLEs split keywords at commas, so a comma inside one becomes a semicolon."""
    words = [
        *(f"{a.title}: {value}" for a in ATTRIBUTES.values() if (value := shot.tags.get(a.name))),
        *(f"{group.kind.capitalize()}: {group.name or group.id}" for group in (shot.setup, shot.scene) if group),
        *([f"Rating: {shot.rating}"] if shot.rating else []),
        *([f"Pick: {shot.pick}"] if shot.pick else []),
        *shot.keywords,
    ]
    return [word.replace(",", ";") for word in words]


def description(shot: Shot) -> str:
    return ", ".join(keywords(shot)) or f"Shot {shot.id}"


def subclip_name(shot: Shot) -> str:
    """Unique in the library."""
    return f"{shot.clip.name} shot {shot.id}"
