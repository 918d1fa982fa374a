"""Alembic's scripts: one for each format version of the library."""
