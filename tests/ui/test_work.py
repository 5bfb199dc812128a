"""The order in which jobs run off the UI thread, and which answers come back."""

import threading

import pytest

from deskfind.ui.state.work import Lane, Work
from tests.ui.driver import until


@pytest.fixture
def work(qapp):
    made = Work(qapp)
    yield made
    made.close()


def hold(work, lane, name, answers):
    """Occupies a lane until the returned event is set."""
    begun, release = threading.Event(), threading.Event()
    work.ask(lane, name, lambda: begun.set() or release.wait(30), answers.append)
    assert begun.wait(30)
    return release


def test_the_newest_request_replaces_the_waiting_one_and_a_stale_answer_is_dropped(work):
    ran, answers = [], []
    release = hold(work, Lane.BROWSE, "rows", answers)
    for number in range(3):
        work.ask(Lane.BROWSE, "rows", lambda n=number: ran.append(n) or n, answers.append)
    release.set()
    until(lambda: work.is_idle)
    assert (ran, answers) == ([2], [2])


def test_a_slow_stale_search_does_not_hold_up_the_next(work):
    answers = []
    release = hold(work, Lane.RANK, "rank", answers)
    work.ask(Lane.RANK, "rank", lambda: "quick", answers.append)
    until(lambda: answers)
    release.set()
    assert answers == ["quick"]


def test_closing_finishes_what_is_being_saved_and_waits_for_no_chore(work):
    saved, never = [], threading.Event()
    work.chore(lambda: never.wait(30) and None)
    for number in range(50):
        work.save(lambda n=number: saved.append(n))
    work.close()
    assert saved == list(range(50))
    assert not work.is_idle
    never.set()
