"""Rows, counts and orders, as the window asks for them."""

import os
from datetime import datetime

import pytest

from deskfind.search.browsing import Browser
from deskfind.search.options import Options
from tests.support import found

FILES = {
    "tax/2023/b.txt": "ledger one",
    "tax/2023/copy.txt": "ledger one",
    "tax/A.md": "ledger ledger two",
    "home/c.html": "<p>ledger three " + "x " * 9000,
    "home/d.txt": "nothing",
}


@pytest.fixture
def dated(indexed, folder):
    indexed(FILES)
    for year, name in enumerate(FILES, 2015):
        os.utime(folder / name, (0, datetime(year, 6, 1).timestamp()))
    return indexed({})


def test_each_order(dated):
    assert found(dated, "ledger", sort="name") == [
        "tax/A.md",
        "tax/2023/b.txt",
        "home/c.html",
        "tax/2023/copy.txt",
    ]
    assert found(dated, "ledger", sort="size")[:2] == ["home/c.html", "tax/A.md"]
    assert found(dated, "") == list(FILES)[::-1]
    assert found(dated, "ledger", model="boolean") == sorted(list(FILES)[:4])


def test_copies_fold_into_one_row_and_still_count(dated):
    browser = Browser(dated.rank("ledger"))
    rows = browser.rows(0, 10)

    assert (browser.ranking.total, browser.row_count) == (4, 3)
    assert [(row.hit.name, row.copies) for row in rows] == [
        ("A.md", 0),
        ("b.txt", 1),
        ("c.html", 0),
    ]
    (copy,) = browser.copies(rows[1].hit.key)
    assert (copy.name, browser.row_of(copy.key), browser.row_of(rows[2].hit.key)) == (
        "copy.txt",
        1,
        2,
    )


def test_every_count_is_what_its_filter_would_find(dated, folder):
    chosen = (("type", "text"), ("dir", str(folder / "tax")))
    facets = Browser(dated.rank("ledger", Options(filters=chosen))).facets()
    folders = facets.folders.children(str(folder))

    assert [os.path.basename(count.value) for count in folders] == ["tax"]
    for name, counts in (
        ("type", facets.kinds),
        ("size", facets.sizes),
        ("date", facets.dates),
        ("dir", folders),
    ):
        assert sum(count.count for count in counts) == 3
        for count in counts:
            filters = (*(other for other in chosen if other[0] != name), (name, count.value))
            assert dated.search("ledger", filters=filters).total == count.count


def test_folders_are_offered_by_name_and_names_are_marked(dated, folder):
    assert Browser(dated.rank("TA")).matching_folders() == [str(folder / "tax")]
    (row,) = Browser(dated.rank("copy")).rows(0, 5)
    assert [(mark.start, mark.end) for mark in row.name_marks] == [(0, 4)]


def test_many_hits_are_ordered_like_few(dated, monkeypatch):
    sorts = ("relevance", "name", "path", "size")
    expected = [found(dated, "ledger", sort=sort) for sort in sorts]
    monkeypatch.setattr("deskfind.search.ordering._MANY", 0)

    assert [found(dated, "ledger", sort=sort) for sort in sorts] == expected
