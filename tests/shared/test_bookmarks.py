"""A reader's place never runs ahead of what it has stored."""

import sqlite3
from contextlib import closing

import pytest

from butfor_shared.database import open_database
from butfor_shared.runtime.kafka.follower import Bookmarks


async def by_the_timer(database):
    await database.watch()


async def by_a_caller(database):
    database.commit()


@pytest.mark.parametrize("commit", [by_the_timer, by_a_caller])
async def test_a_bookmark_does_not_pass_rows_that_a_full_disk_lost(tmp_path, commit):
    def fail_once():
        database.before_commit.clear()
        database.rollback()
        raise sqlite3.OperationalError("database or disk is full")

    with closing(open_database(tmp_path / "store.sqlite")) as database:
        bookmarks = Bookmarks(database, "reader")
        bookmarks.save({"verdicts:0": 10})
        database.commit()
        database.before_commit.append(fail_once)
        bookmarks.save({"verdicts:0": 20})
        with pytest.raises(sqlite3.Error, match="disk is full"):
            await commit(database)
        with pytest.raises(sqlite3.Error, match="disk is full"):
            bookmarks.save({"verdicts:0": 30})
    with closing(open_database(tmp_path / "store.sqlite")) as database:
        assert Bookmarks(database, "reader").load() == {"verdicts:0": 10}
