"""Shows long work as a bar on a terminal, and lets it be stopped cleanly."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from deskfind.cli.terminal import note
from deskfind.indexer.handover import Progress

Bar = Callable[[str, int, int], None]
"""Takes what is being done, how much is done, and the total or 0."""

PHASES = {
    "scanning": "Listing files",
    "reading": "Reading files",
    "tidying": "Tidying the index",
    "ocr": "Reading scans",
    "meaning": "Embedding passages",
}


@contextmanager
def bar() -> Iterator[Bar]:
    """It is drawn only on a terminal, and gone when the work is done."""
    with unwinding_on_sigterm():
        if sys.stderr.isatty():
            with _drawn() as show:
                yield show
        else:
            yield lambda label, done, total: None


def unwinding_on_sigterm() -> AbstractContextManager[None]:
    """Has SIGTERM end the work as Ctrl+C does, so that nothing is left behind."""
    return handling(signal.default_int_handler, signal.SIGTERM)


@contextmanager
def handling(handler: Callable[..., object], *signals: int) -> Iterator[None]:
    """Has a handler take the signals for a while."""
    before = {number: signal.signal(number, handler) for number in signals}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


class Reporter:
    """Passes the indexer's progress on to a bar, and prints each of its notices once."""

    def __init__(self, show: Bar | None = None) -> None:
        self._show = show
        self._notice = ""

    def __call__(self, progress: Progress) -> None:
        if progress.notice != self._notice and progress.notice:
            note(progress.notice)
        self._notice = progress.notice
        if self._show and progress.phase in PHASES:
            self._show(PHASES[progress.phase], progress.done, progress.total)


@contextmanager
def _drawn() -> Iterator[Bar]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False
    ) as live:

        def show(label: str, done: int, total: int) -> None:
            # Each phase is a new task, since its speed says nothing of the next one's.
            for task in live.tasks:
                if task.description != label:
                    live.remove_task(task.id)
            if not live.tasks:
                live.add_task(label, total=total or None, count="")
            count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
            live.update(live.task_ids[0], completed=done, total=total or None, count=count)

        yield show
