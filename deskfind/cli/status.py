"""The command `status`."""

import json
from argparse import Namespace

from deskfind.cli.progress import PHASES
from deskfind.cli.terminal import BOLD, DIM, counted, say, size
from deskfind.indexer.handover import Progress
from deskfind.library.export import plain_data
from deskfind.library.library import Library
from deskfind.library.status import Status
from deskfind.search.records import INSIDE

NO_FOLDERS = "No folder is indexed yet. To add one, run: deskfind index FOLDER"


def status(library: Library, chosen: Namespace) -> int:
    """The problems come last, since there may be many."""
    found, settings = library.status(), library.settings
    if chosen.json:
        print(json.dumps({**plain_data(found), "settings": plain_data(settings)}))
        return 0

    say(summary(found) if found.folders else NO_FOLDERS)
    folders = [
        f"{folder.path}  {counted(folder.files, 'file')}" + ", offline" * folder.offline
        for folder in found.folders
    ]
    _section("Folders", folders)
    _section("Exclusions", list(settings.exclusions))
    _section("States", [f"{state}: {count:,}" for state, count in found.states.items() if count])
    choices = [
        f"model: {settings.default_model}",
        f"languages: {', '.join(settings.languages) or 'none'}",
        f"ocr: {settings.ocr}",
        f"meaning: {settings.meaning_model if settings.meaning else 'off'}",
        f"index: {library.home.data}",
    ]
    _section("Settings", choices)
    _section("Indexer", [_activity(found.progress), found.progress.notice])
    if found.problems:
        say(("Problems", BOLD))
    for problem in found.problems:
        say("    ", INSIDE.join((problem.path, *problem.inside)))
        say("        ", (f"{problem.state}: {problem.reason}", DIM))
    return 0


def summary(found: Status) -> str:
    """The size of the index, in a sentence."""
    members = found.documents - found.files
    inside = f", and {members:,} more inside them," if members else ""
    return (
        f"{counted(found.files, 'file')}{inside} in {counted(len(found.folders), 'folder')}. "
        f"The index takes {size(found.index_size)}."
    )


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        say((heading, BOLD))
    for line in filter(None, lines):
        say("    ", line)


def _activity(progress: Progress) -> str:
    if not progress.writer:
        return "Not running"
    if progress.paused:
        return "Paused"
    count = f": {progress.done:,} of {progress.total:,}" if progress.total else ""
    return PHASES.get(progress.phase, "Watching for changes") + count
