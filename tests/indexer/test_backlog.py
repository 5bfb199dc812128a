"""The order in which waiting files are read."""

import time

from deskfind.indexer.backlog import Backlog

DAY = 86_400


def test_recent_files_lead_and_among_those_of_one_age_the_costliest():
    files = [
        ("new.txt", 10, 0),
        ("manual.pdf", 6 << 20, 30 * DAY),
        ("log.txt", 9 << 20, 30 * DAY),
        ("note.txt", 10, 30 * DAY),
        ("old.pdf", 90 << 20, 400 * DAY),
    ]
    backlog, order = Backlog(), []
    backlog.add([(name, 0, 1, size, time.time() - age) for name, size, age in sorted(files)])
    while batch := backlog.take(workers=2):
        order += [file[0] for file in batch]
    assert order == [file[0] for file in files]
    assert (backlog.count, backlog.cost) == (0, 0)
