"""The commands that change or verify the index: `index`, `watch`, `forget` and `check`."""

import os
import re
import signal
import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from deskfind.cli import progress
from deskfind.cli.downloads import enable_meaning
from deskfind.cli.progress import Reporter
from deskfind.cli.status import NO_FOLDERS, summary
from deskfind.cli.terminal import counted, note, say
from deskfind.errors import DeskfindError
from deskfind.indexer.scope import pattern_for
from deskfind.library.folders import adding, real_path
from deskfind.library.library import Library


def index(library: Library, chosen: Namespace) -> int:
    """Returns when everything is indexed."""
    # A mistyped folder changes nothing, and a running indexer learns the exclusions first.
    for folder in chosen.folders:
        adding(folder)(library.settings)
    wants_model = chosen.meaning or (
        chosen.meaning is None and chosen.meaning_model and library.settings.meaning
    )
    if changes := _changes(library, chosen, wants_model=bool(wants_model)):
        library.configure(**changes)
    for folder in chosen.folders:
        library.add_folder(folder)

    status = 0
    if wants_model:
        try:
            enable_meaning(library, chosen.meaning_model)
        except DeskfindError as error:
            note(f"deskfind: {error}")
            status = 2
    work = library.rebuild if chosen.rebuild else library.retry if chosen.retry else library.update
    with progress.bar() as show:
        work(Reporter(show))

    found = library.status(most_problems=0)
    say(summary(found) if found.folders else NO_FOLDERS)
    for folder in found.folders:
        if folder.offline:
            say(f"{folder.path} is offline. Its files stay searchable.")
    if found.problem_count:
        say(f"{counted(found.problem_count, 'problem')}; `deskfind status` gives the reasons.")
    return status


def watch(library: Library, chosen: Namespace) -> int:
    """Returns on SIGINT or SIGTERM."""
    stop, signals = threading.Event(), list[int]()
    # A handler that set the event could deadlock with its own thread, so it only leaves a mark.
    with (
        progress.handling(lambda number, _: signals.append(number), signal.SIGINT, signal.SIGTERM),
        ThreadPoolExecutor(1) as thread,
    ):
        count = len(library.settings.folders)
        note(f"Watching {counted(count, 'folder')}. Ctrl+C stops." if count else NO_FOLDERS)
        work = thread.submit(library.watch, stop, Reporter())
        while not (signals or work.done()):
            wait([work], timeout=0.25)
        stop.set()
        work.result()
    return 0


def forget(library: Library, chosen: Namespace) -> int:
    """Returns when the folder's text and names are erased."""
    with progress.bar() as show:
        library.forget(chosen.folder, Reporter(show))
    say(f"Forgot {real_path(chosen.folder)}. Your files are untouched.")
    return 0


def check(library: Library, chosen: Namespace) -> int:
    """Exits with 1 if the index is left damaged."""
    faults = library.check()
    if faults and chosen.repair:
        with progress.bar() as show:
            library.repair(Reporter(show))
        if not (faults := library.check()):
            say("The index was damaged, and has been repaired.")
            return 0
    for line in faults or ["The index is sound."]:
        say(line)
    return 1 if faults else 0


def _changes(library: Library, chosen: Namespace, *, wants_model: bool) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if chosen.exclude or chosen.unexclude:
        changes["exclusions"] = _exclusions(library.settings.exclusions, chosen)
    if chosen.ocr:
        changes["ocr"] = chosen.ocr
    if chosen.languages is not None:
        names = chosen.languages.lower().replace(",", " ").split()
        changes["languages"] = tuple(dict.fromkeys(names))
    if chosen.meaning is False:
        changes["meaning"] = False
    if chosen.meaning_model and not wants_model:
        changes["meaning_model"] = library.meaning_download(chosen.meaning_model).name
    return changes


def _exclusions(before: tuple[str, ...], chosen: Namespace) -> tuple[str, ...]:
    added = [_pattern(text) for text in chosen.exclude if text]
    removed = [text if text in before else _pattern(text) for text in chosen.unexclude]
    if unknown := [pattern for pattern in removed if pattern not in before]:
        raise DeskfindError(f"{unknown[0]} is not an exclusion. `deskfind status` lists them.")
    # The last pattern that matches decides, so one that is given again moves to the end.
    return (*(p for p in before if p not in removed + added), *dict.fromkeys(added))


def _pattern(text: str) -> str:
    """A path as the shell writes it would match nothing as a pattern, so it is made absolute."""
    start = re.match(r"(?:~/|(?:\.\.?/)+)", text)
    return (
        pattern_for(os.path.join(real_path(start[0]), "")) + text[start.end() :] if start else text
    )
