"""What is in the index, and what could not be read."""

from dataclasses import dataclass

import numpy as np

from deskfind.extract import ocr
from deskfind.extract.document import State
from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.handover import Progress
from deskfind.storage.settings import Settings


@dataclass(frozen=True, slots=True)
class Problem:
    """A file, member or folder whose text cannot be searched, or not all of it."""

    path: str
    inside: tuple[str, ...]
    state: str
    reason: str


@dataclass(frozen=True, slots=True)
class FolderStatus:
    """An indexed folder."""

    path: str
    files: int
    offline: bool


@dataclass(frozen=True, slots=True)
class Status:
    """The state of the index."""

    folders: list[FolderStatus]
    files: int
    documents: int
    """Files, and the members inside them."""
    states: dict[str, int]
    """How many documents are in each state."""
    index_size: int
    """In bytes."""
    problem_count: int
    problems: list[Problem]
    progress: Progress


def status_of(
    snapshot: Snapshot, settings: Settings, progress: Progress, most: int | None
) -> Status:
    """Lists the first `most` problems, or all."""
    live, manifest = snapshot.live, snapshot.manifest
    files = live & (snapshot.column("flags") & Flag.MEMBER == 0)
    counts = np.bincount(snapshot.column("state")[live], minlength=len(State)).tolist()
    troubled = (live & (snapshot.column("state") > State.WAITING)).nonzero()[0]
    folders = _folder_problems(snapshot)
    return Status(
        folders=[
            FolderStatus(
                path, int((files & snapshot.below([path])).sum()), path in manifest.offline
            )
            for path in settings.folders
        ],
        files=int(files.sum()),
        documents=int(live.sum()),
        states={state.label: counts[state] for state in State},
        index_size=sum(entry.size for entry in manifest.entries),
        problem_count=len(troubled) + len(folders),
        problems=(folders + problems_of(snapshot, settings, troubled[:most].tolist()))[:most],
        progress=progress,
    )


def unsearchable(snapshot: Snapshot, settings: Settings) -> list[Problem]:
    """Every unreadable folder, and every document that is not wholly indexed."""
    partial = (snapshot.column("state") != State.INDEXED) | (
        snapshot.column("flags") & Flag.SCANS != 0
    )
    docs = (snapshot.live & partial).nonzero()[0].tolist()
    return _folder_problems(snapshot) + problems_of(snapshot, settings, docs)


def _folder_problems(snapshot: Snapshot) -> list[Problem]:
    unreadable = snapshot.manifest.unreadable
    return [Problem(path, (), State.UNREADABLE.label, why) for path, why in unreadable.items()]


def problems_of(snapshot: Snapshot, settings: Settings, docs: list[int]) -> list[Problem]:
    """The state of each document and the reason for it, by path."""
    problems = []
    advice = _ocr_advice(settings) if docs else {}
    for segment, doc in map(snapshot.locate, docs):
        details, state = segment.details(doc), State(segment.column("state")[doc])
        flags = int(segment.column("flags")[doc])
        reasons = [
            details.get("reason"),
            next((text for flag, text in advice.items() if flags & flag), ""),
        ]
        reason = " ".join(filter(None, reasons)) or _USUAL_REASONS.get(state, "")
        inside = tuple(details.get("inside", ()))
        problems.append(Problem(segment.address(doc)[0], inside, state.label, reason))
    return sorted(problems, key=lambda problem: (problem.path, problem.inside))


def _ocr_advice(settings: Settings) -> dict[Flag, str]:
    waiting = "It is waiting for OCR." if ocr.available() else f"{ocr.INSTALL_HINT}."
    turn_on = "To search {}, turn on OCR in the settings or run: deskfind index --ocr {}"
    return {
        Flag.SCANS: turn_on.format("scans", "scans") if settings.ocr == "none" else waiting,
        Flag.PICTURES: waiting if settings.ocr == "all" else turn_on.format("pictures", "all"),
    }


_USUAL_REASONS = {
    State.NAME_ONLY: "Its format is not one that deskfind reads.",
    State.WAITING: "It has not been read yet.",
}
