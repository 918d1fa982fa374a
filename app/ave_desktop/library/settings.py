"""What the editor has set up for this library: bins, and viewing LUTs."""

from pathlib import Path

from sqlalchemy import delete, insert, select

from ave_desktop.core.luts import LutRules
from ave_desktop.library.database import Database
from ave_desktop.library.schema import bins, luts


class Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def bins(self) -> dict[str, str]:
        """Each bin's search."""
        with self._database.reading() as connection:
            return {row.name: row.query for row in connection.execute(select(bins).order_by(bins.c.name))}

    def set_bin(self, name: str, query: str | None) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(bins).where(bins.c.name == name))
            if query is not None:
                connection.execute(insert(bins).values(name=name, query=query))

    def luts(self) -> LutRules:
        with self._database.reading() as connection:
            rows = connection.execute(select(luts)).all()
        return LutRules(
            {row.target: row.cube for row in rows if row.kind == "folder"},
            {str(row.target): row.cube for row in rows if row.kind == "camera"},
        )

    def set_lut(self, target: Path | str, cube: Path | None) -> None:
        """For a folder, or for a camera by its name."""
        key = {"kind": "folder" if isinstance(target, Path) else "camera", "target": target}
        with self._database.writing() as connection:
            connection.execute(delete(luts).filter_by(**key))
            if cube:
                connection.execute(insert(luts).values(**key, cube=cube))
