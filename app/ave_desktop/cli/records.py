"""Clips, shots and summaries as the command line prints them."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ave_desktop.cli.output import Columns, Record, complain, show_one
from ave_desktop.core.clip import Clip, Unreadable
from ave_desktop.core.shot import Hit
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.core.words import running_time

_CLIP_FIELDS = ("id", "frames", "rate", "width", "height", "timecode", "seconds", "still", "camera", "proxy")


def clip_record(clip: Clip | Unreadable) -> Record:
    record: Record = {"path": str(clip.path), "status": clip.status, "reason": clip.reason} | dict.fromkeys(
        _CLIP_FIELDS
    )
    if isinstance(clip, Clip):
        record |= {
            name: getattr(clip, name) for name in ("id", "frames", "width", "height", "timecode", "still", "camera")
        }
        record["proxy"] = clip.proxy and str(clip.proxy)
        if not clip.still:
            record |= {"rate": str(clip.rate), "seconds": float(clip.seconds(clip.frames))}
    return record


def show_summary(options: Namespace, summary: Any) -> int:
    """Of an import or a later pass. Names what failed or is unfinished, and gives the exit status."""
    record, failures = asdict(summary), getattr(summary, "failures", [])
    for failure in failures:
        complain(f"{failure.path}: {failure.reason}")
    if summary.unfinished:
        complain(summary.unfinished)
    if "passed_over" in record:
        record["passed_over"] = [{"path": str(path), "reason": reason} for path, reason in summary.passed_over]
    show_one(options, record | {"failures": [clip_record(failure) for failure in failures]}, str(summary))
    return int(bool(failures or summary.unfinished))


def hit_record(hit: Hit) -> Record:
    shot = hit.shot
    return {
        "id": shot.id,
        "path": str(shot.clip.path),
        "status": shot.clip.status,
        "start_frame": shot.start_frame,
        "end_frame": shot.end_frame,
        "start": float(shot.start),
        "end": float(shot.end),
        "timecode": str(shot.clip.timecode_at(shot.start_frame)),
        "opening": shot.opening._asdict(),
        "tags": shot.tags,
        "confidence": shot.confidence,
        "corrected": sorted(shot.corrected),
        "moments": [moment._asdict() for moment in shot.moments],
        "setup": shot.setup and shot.setup.id,
        "setup_name": shot.setup and shot.setup.name,
        "scene": shot.scene and shot.scene.id,
        "scene_name": shot.scene and shot.scene.name,
        "rating": shot.rating,
        "pick": shot.pick,
        "note": shot.note,
        "keywords": shot.keywords,
        "match_frame": hit.frame,
        "score": hit.score,
    }


def _brief(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


HIT_COLUMNS: Columns = {
    "id": lambda hit: hit.shot.id,
    "clip": lambda hit: hit.shot.clip.name,
    "in": lambda hit: hit.shot.clip.timecode_at(hit.shot.start_frame),
    "length": lambda hit: "still" if hit.shot.clip.still else running_time(hit.shot.duration),
    **{a.short: lambda hit, name=a.name: hit.shot.tags[name] or "-" for a in ATTRIBUTES.values()},
    "setup": lambda hit: hit.shot.setup and (hit.shot.setup.name or hit.shot.setup.id),
    "scene": lambda hit: hit.shot.scene and (hit.shot.scene.name or hit.shot.scene.id),
    "rating": lambda hit: hit.shot.rating or None,
    "pick": lambda hit: hit.shot.pick,
    "keywords": lambda hit: _brief(", ".join(hit.shot.keywords)),
    "note": lambda hit: _brief(hit.shot.note),
    "match at": lambda hit: None if hit.frame is None else hit.shot.clip.timecode_at(hit.frame),
}
