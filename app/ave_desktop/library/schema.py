"""The tables. What the models found and what the editor decided are apart, so that neither overwrites the other."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

from ave_desktop.library.columns import FractionType, PathType, VectorType

FORMAT_VERSION = "3"
"""The latest migration."""

metadata = MetaData()


def _required(name: str, kind: object) -> Column:
    return Column(name, kind, nullable=False)  # type: ignore[arg-type]


def _part_of(table: str, *, key: bool = True) -> Column:
    """A reference to the row that owns this one, and takes it along when it is deleted."""
    owner = ForeignKey(f"{table}s.id", ondelete="CASCADE")
    return Column(f"{table}_id", Integer, owner, primary_key=key, nullable=False, index=not key)


clips = Table(
    "clips",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fingerprint", Text, nullable=False, unique=True),  # See core.files.Fingerprint.
    _required("samples_revision", Integer),  # Rises whenever its samples or their embeddings change.
    _required("model", Text),
    _required("complete", Boolean),
    _required("path", PathType),  # Where it was last seen.
    _required("width", Integer),
    _required("height", Integer),
    _required("rate", FractionType),
    _required("frames", Integer),
    _required("still", Boolean),
    _required("variable_rate", Boolean),
    Column("timecode", Text),
    _required("timecode_in_rtmd", Boolean),
    Column("recorded", Float),
    Column("camera", Text),
    _required("codec", Text),
    _required("pixel_aspect", FractionType),
    _required("rotation", Integer),
    _required("interlaced", Boolean),
    _required("audio_channels", JSON),
    Column("sample_rate", Integer),
    Column("proxy", PathType),
    Column("follows", PathType),
    Column("lut", PathType),  # The one that it was analysed through.
    Column("lut_hash", Text),  # Of what that file held then.
    Column("reason", Text),  # Set if only part of it can be decoded.
    _required("packed_index", LargeBinary),
    Index("ix_clips_model", "model"),
    Index("ix_clips_samples_revision", "id", "samples_revision"),
    Index("ix_clips_audio_channels", "audio_channels"),
    sqlite_autoincrement=True,
)

files = Table(  # Every copy of a clip that an import has met. Cards that mount in one place share paths.
    "files",
    metadata,
    Column("path", PathType, primary_key=True),
    _part_of("clip"),
    _required("size", Integer),
    _required("modified", Integer),
    Column("changed", Integer),
    Index("ix_files_clip_id", "clip_id"),
)

unreadable = Table(
    "unreadable",
    metadata,
    Column("path", PathType, primary_key=True),
    _required("status", Text),
    _required("reason", Text),
)

shots = Table(
    "shots",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("clip", key=False),
    _required("start_frame", Integer),
    _required("end_frame", Integer),
    _required("poster_frame", Integer),
    _required("opening", JSON),  # [kind, start frame, end frame]
    _required("predictions", JSON),  # {attribute: [value, confidence]}
    _required("moments", JSON),  # [[attribute, value, frame], ...]
    _required("cut_by_editor", Boolean),
    Column("motion", VectorType("<f4")),
    Column("sound", VectorType("<f4")),
    Column("ends", VectorType("<f2")),
    sqlite_autoincrement=True,
)

samples = Table(
    "samples",
    metadata,
    _part_of("shot"),
    Column("frame", Integer, primary_key=True),
    Column("look", VectorType("<f2")),
    Column("content", VectorType("<f2")),
    _required("thumbnail", LargeBinary),
)

embeddings = Table(  # Of sampled frames, for picture search.
    "embeddings",
    metadata,
    _part_of("clip"),
    Column("frame", Integer, primary_key=True),
    Column("lut", PathType),  # The one that the frame was seen through.
    _required("vector", VectorType("<f2")),
)

phrases = Table(  # Free words that have been searched for, so that asking again needs no model.
    "phrases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("text", Text, nullable=False, unique=True),
    _required("vector", VectorType("<f4")),
)

transcripts = Table(  # Rows are replaced, never updated, which the triggers below rely on.
    "transcripts",
    metadata,
    _part_of("clip"),
    _required("reached", Float),
    _required("complete", Boolean),
    _required("frames", VectorType("<i4")),  # The start and end of each word.
    _required("spelling", Text),  # Of each word, with a space between one and the next.
    _required("letters", Text),
    _required("lines", JSON),  # [[word, ...], ...]
    Index("ix_transcripts_complete", "complete"),
)

# The migrations also make `spoken`, an FTS5 index of `letters` that triggers keep up to date. It holds trigrams,
# because punctuation doesn't count and some languages have no spaces.

groups = Table(  # Setups and scenes. Rows are never deleted, so an id never comes to mean another group.
    "groups",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("id", Integer, primary_key=True),
    Column("name", Text),
)

memberships = Table(
    "memberships",
    metadata,
    _part_of("shot"),
    Column("kind", Text, primary_key=True),
    _required("group_id", Integer),
    _required("by_editor", Boolean),
    Index("ix_memberships_group", "kind", "group_id", "shot_id"),
)

corrections = Table(
    "corrections",
    metadata,
    _part_of("shot"),
    Column("attribute", Text, primary_key=True),
    Column("value", Text),
)

marks = Table(
    "marks",
    metadata,
    _part_of("shot"),
    _required("rating", Integer),
    Column("pick", Text),
    _required("note", Text),
    _required("keywords", JSON),
)

learned = Table("learned", metadata, Column("generation", Integer, primary_key=True))  # In use; one row at most.

bins = Table("bins", metadata, Column("name", Text, primary_key=True), _required("query", Text))

luts = Table(
    "luts",
    metadata,
    Column("kind", Text, primary_key=True),  # camera or folder
    Column("target", PathType, primary_key=True),
    _required("cube", PathType),
)

timelines = Table(
    "timelines",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    _required("rate", FractionType),
)

timeline_items = Table(
    "timeline_items",
    metadata,
    _part_of("timeline"),
    Column("position", Integer, primary_key=True),
    Column("clip_id", Integer, ForeignKey("clips.id"), index=True),  # None for a gap.
    _required("start_frame", Integer),
    _required("end_frame", Integer),
    Column("suggested", Boolean, nullable=False, server_default="0"),  # The program chose it, so it is no lesson.
)

# The rest is worked out from the tables above.

listings = Table(  # See listing.py. Rows are replaced, never updated, so a serial stands for one state of one clip.
    "listings",
    metadata,
    Column("serial", Integer, primary_key=True),
    Column("clip_id", Integer, ForeignKey("clips.id", ondelete="CASCADE"), nullable=False, index=True, unique=True),
    _required("ungrouped", Boolean),
    _required("position", LargeBinary),
    _required("names", Text),
    _required("has_copies", Boolean),
    _required("files", LargeBinary),
    _required("facts", LargeBinary),
    Column("details", Text),
    _required("packed_index", LargeBinary),
    _required("rows", LargeBinary),
    Index("ix_listings_ungrouped", "ungrouped", "clip_id"),
    sqlite_autoincrement=True,
)

unlisted = Table("unlisted", metadata, _part_of("clip"))  # Touched by the write that is under way; else empty.

signatures = Table("signatures", metadata, _part_of("clip"), _required("rows", LargeBinary))  # For grouping.

shelves = Table(  # See shelves.py.
    "shelves",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("kind", Text),
    _required("number", Integer),
    _required("stamp", Text),
    _required("lacking", Integer),
)

blocks = Table(
    "blocks",
    metadata,
    Column("shelf_id", Integer, ForeignKey("shelves.id", ondelete="CASCADE"), nullable=False, index=True),
    _required("shot_ids", VectorType("<i8")),
    _required("frames", VectorType("<i8")),
    _required("codes", VectorType("u1")),
    _required("lowest", VectorType("<f4")),
    _required("step", VectorType("<f4")),
)
