"""Lets several clips have been at one path, notices edited LUTs and accepted suggestions, and redoes transcripts."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.drop_index("ix_files_clip_id")
    op.rename_table("files", "earlier_files")
    op.create_table(
        "files",
        sa.Column("path", sa.LargeBinary(), primary_key=True),
        sa.Column("clip_id", sa.Integer(), sa.ForeignKey("clips.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("modified", sa.Integer(), nullable=False),
        sa.Column("changed", sa.Integer()),
    )
    op.execute("INSERT INTO files SELECT path, clip_id, size, modified, NULL FROM earlier_files")
    op.drop_table("earlier_files")
    op.create_index("ix_files_clip_id", "files", ["clip_id"])

    op.add_column("clips", sa.Column("lut_hash", sa.Text()))
    connection = op.get_bind()
    for (lut,) in connection.exec_driver_sql("SELECT DISTINCT lut FROM clips WHERE lut IS NOT NULL").all():
        with suppress(OSError), Path(os.fsdecode(lut)).open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
            connection.exec_driver_sql("UPDATE clips SET lut_hash = ? WHERE lut = ?", (content, lut))

    op.add_column("timeline_items", sa.Column("suggested", sa.Boolean(), nullable=False, server_default="0"))
    op.execute("UPDATE transcripts SET complete = 0, reached = 0")  # Their words stay until new ones replace them.
    op.execute("INSERT OR IGNORE INTO unlisted SELECT id FROM clips")
