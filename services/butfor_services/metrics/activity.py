"""When each sweep was last heard of, so that old ones can be dropped."""

import asyncio
from time import time

from butfor_services.metrics.ledger import Entry
from butfor_shared.database import Database

TABLE = """
CREATE TABLE IF NOT EXISTS activity (sweep TEXT PRIMARY KEY, at REAL, messages INTEGER);
CREATE INDEX IF NOT EXISTS latest ON activity (at);
"""
NOTE = """
INSERT INTO activity VALUES (?, ?, 1)
ON CONFLICT DO UPDATE SET at = max(at, excluded.at), messages = messages + 1
"""
DELETE_SOME = (
    "DELETE FROM verdicts WHERE rowid IN (SELECT rowid FROM verdicts WHERE sweep = ? LIMIT 1000)",
    "DELETE FROM parts WHERE sweep = ?1"
    " AND part IN (SELECT part FROM parts WHERE sweep = ?1 LIMIT 1000)",
    "DELETE FROM graphs WHERE rowid IN (SELECT rowid FROM graphs WHERE sweep = ? LIMIT 1000)",
    "DELETE FROM failed_parts WHERE sweep = ?",
    "DELETE FROM terms WHERE sweep = ?",
    "DELETE FROM sweeps WHERE sweep = ?",
    "DELETE FROM activity WHERE sweep = ?",
)
MOST_SWEEPS = 20
SHOWN_FOR_SECONDS = 24 * 3600


class Activity:
    """It lives in the ledger's file, and is committed with the ledger's own writes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        database.executescript(TABLE)

    def note(self, message: Entry, written_at: float) -> None:
        """The time is the record's own, so that a rebuilt ledger brings no old sweep back."""
        self._database.execute(NOTE, (message.sweep, min(written_at, time())))

    def recent(self) -> dict[str, int]:
        """The sweeps to show, each with a number that changes whenever it does."""
        self._database.commit()  # Other connections must see all that these numbers stand for.
        query = "SELECT sweep, messages FROM activity WHERE at > ? ORDER BY at DESC LIMIT ?"
        return dict(self._database.execute(query, (time() - SHOWN_FOR_SECONDS, MOST_SWEEPS)))

    async def forget(self, quiet_for: float) -> None:
        """Deletes sweeps from the ledger, a little at a time so that nothing else is held up."""
        run, oldest = self._database.execute, "SELECT sweep FROM activity WHERE at < ? LIMIT 1"
        while sweep := run(oldest, [time() - quiet_for]).fetchone():
            for statement in DELETE_SOME:
                if run(statement, sweep).rowcount:
                    break
            self._database.commit_soon()
            await asyncio.sleep(0.01)
