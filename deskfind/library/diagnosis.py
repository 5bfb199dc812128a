"""Answers 'why is this file not here?' with the first cause, and what would mend it."""

import os
import stat
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from deskfind.extract.document import State
from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.listing import describe
from deskfind.indexer.scope import OUTSIDE, Scope, contains
from deskfind.library.status import problems_of
from deskfind.search.ranking import Ranking
from deskfind.search.records import Clause, Hit
from deskfind.storage.settings import Settings


class Remedy(StrEnum):
    """What would let a file be found."""

    NONE = "none"
    ADD_FOLDER = "add folder"
    EDIT_EXCLUSIONS = "edit exclusions"
    UPDATE = "update"
    RETRY = "retry"
    ENABLE_OCR = "enable ocr"
    CHANGE_QUERY = "change query"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """Whether a file is found, in a sentence or two."""

    found: bool
    """With a query: it or a member is a hit. Without: it is in the index."""
    state: str
    message: str
    remedy: Remedy = Remedy.NONE
    hit: Hit | None = None
    place: int = 0
    """The hit's place, from 0."""
    clauses: Clause | None = None


def has_changed(snapshot: Snapshot, scope: Scope, path: str) -> bool:
    """Whether an indexed file that is not offline differs from what was read, or is gone."""
    doc, root = snapshot.find(path), scope.root_of(path)
    if doc is None or root is None or snapshot.offline[doc]:
        return False
    try:
        stamp = describe(path, root.below, os.lstat(path))[2]
    except OSError:
        return True
    return int(snapshot.column("stamp")[doc]) not in (0, stamp)


def diagnose(
    path: str, snapshot: Snapshot, settings: Settings, scope: Scope, ranking: Ranking | None
) -> Diagnosis:
    """The causes are tried in the order that a file passes them on its way to being a hit."""
    doc = snapshot.find(path)
    if doc is None:
        return _not_indexed(path, snapshot, scope)
    problem = problems_of(snapshot, settings, [doc])[0]
    state, flags = State(snapshot.column("state")[doc]), int(snapshot.column("flags")[doc])
    clauses = ranking.clauses((path, ())) if ranking else None
    if ranking and (slots := snapshot.of_files([path]).take(ranking.docs).nonzero()[0]).size:
        slot = slots[[ranking.scores.of(slots).argmax()]]
        hit, place = ranking.describe(slot)[0], ranking.place(int(slot[0]))
        return Diagnosis(
            True,
            problem.state,
            ranking.summary(hit, place),
            hit=hit,
            place=place,
            clauses=ranking.clauses(hit.key),
        )

    message, remedy = "It is indexed.", Remedy.NONE
    if has_changed(snapshot, scope, path):
        message, remedy = "It has changed since it was indexed.", Remedy.UPDATE
    elif state is not State.INDEXED:
        message = f"It is found by its name only ({problem.state}). {problem.reason}"
        remedy = {State.WAITING: Remedy.UPDATE, State.NAME_ONLY: Remedy.NONE}.get(
            state, Remedy.RETRY
        )
        remedy = Remedy.ENABLE_OCR if flags & (Flag.SCANS | Flag.PICTURES) else remedy
    elif clauses:
        message, remedy = (
            f"It is indexed, but does not match {_first_unmet(clauses)}.",
            Remedy.CHANGE_QUERY,
        )
        message += f" Some of its pages are scans. {problem.reason}" if flags & Flag.SCANS else ""
    if snapshot.offline[doc]:
        message += " It is offline."
    return Diagnosis(ranking is None, problem.state, message, remedy, clauses=clauses)


def _not_indexed(path: str, snapshot: Snapshot, scope: Scope) -> Diagnosis:
    try:
        mode = os.lstat(path).st_mode
    except OSError as error:
        return Diagnosis(False, "missing", f"It cannot be reached: {error.strerror}.")
    is_folder = stat.S_ISDIR(mode)
    rule = scope.rule(path, is_folder)
    if rule == OUTSIDE:
        return Diagnosis(False, "outside", "It is not in an indexed folder.", Remedy.ADD_FOLDER)
    if rule:
        return Diagnosis(
            False, "excluded", f"It is excluded by a rule: {rule}.", Remedy.EDIT_EXCLUSIONS
        )
    for folder, reason in snapshot.manifest.unreadable.items():
        if contains(folder, path):
            return Diagnosis(False, State.UNREADABLE.label, reason, Remedy.RETRY)
    if is_folder:
        count = np.count_nonzero(snapshot.below([path]) & snapshot.live)
        return Diagnosis(
            bool(count), "folder", f"It is a folder, with {count:,} indexed in or below it."
        )
    if not stat.S_ISREG(mode):
        return Diagnosis(
            False, "excluded", "It is a pipe, socket or device, which is never opened."
        )
    return Diagnosis(False, State.WAITING.label, "It is waiting to be indexed.", Remedy.UPDATE)


def _first_unmet(clause: Clause) -> str:
    while clause.text == "all of" and clause.children:
        clause = next((child for child in clause.children if not child.met), clause.children[0])
    return clause.reading
