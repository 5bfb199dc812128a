"""The pieces of work that run in worker processes. Each writes new files and changes none."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from tempfile import SpooledTemporaryFile
from typing import Protocol

from deskfind.extract.document import State
from deskfind.index.builder import RUN_SIZE, build_segment
from deskfind.index.families import family_role, family_sections
from deskfind.index.manifest import Entry, Manifest
from deskfind.index.merge import merge_segments
from deskfind.index.record import Record
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.listing import Found
from deskfind.indexer.reading import (
    FileReader,
    PatientOcr,
    fetched_ahead,
    given_up,
    unread,
    unstamped,
)
from deskfind.indexer.recalling import Memory
from deskfind.storage.home import Home
from deskfind.storage.settings import Settings

_SEGMENT_SUFFIX = ".segment"
_SECONDS_PER_BATCH = 2.0
_DOCUMENTS_PER_SEGMENT = 30_000
_MERGED_IN_MEMORY = 96 << 20


class Pulse(Protocol):
    """Lets the indexer see from outside what a worker is doing, even one that is stuck."""

    def begin(self, index: int) -> None:
        """Says which of the job's files is being read; -1 for none."""

    def tick(self) -> None:
        """Says that the file is making progress."""


@dataclass(frozen=True)
class Context:
    """What every job is given."""

    home: Home
    settings: Settings
    manifest: Manifest

    def snapshot(self) -> Snapshot:
        """The index as it was when the job began."""
        return Snapshot(self.home.segments, self.manifest, {})

    def write_segment(self, records: Sequence[Record]) -> Entry:
        """Puts the records on disk as a segment."""
        sections = build_segment(records, self.settings.languages)
        return Entry.write(self.home.segments, _SEGMENT_SUFFIX, sections)


@dataclass
class Outcome:
    """What a job made, and the files that it did not get to or did not find."""

    entries: list[Entry] = field(default_factory=list)
    unread: list[Found] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class Job(ABC):
    """Work that can be pickled."""

    files: Sequence[Found] = ()
    """The files whose documents this job will replace."""

    @property
    def is_slow(self) -> bool:
        """Whether one step of it may well take minutes."""
        return False

    @abstractmethod
    def run(self, context: Context, pulse: Pulse) -> Outcome:
        """Does the work, in a worker."""


class ExtraJob(Job):
    """Makes a file that is derived from the segments."""

    replaces: Sequence[str] = ()
    """The roles of the files that the new one takes the place of."""

    @abstractmethod
    def role(self, entry: Entry) -> str:
        """The new file's role in the manifest."""


@dataclass
class NameJob(Job):
    """Records files by name alone: as waiting, or as having defeated their reader."""

    files: Sequence[Found]
    state: State = State.WAITING
    reason: str = ""

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        files = map(unstamped, self.files) if self.state is State.WAITING else self.files
        return Outcome([context.write_segment([unread(f, self.state, self.reason) for f in files])])


class Reading(Enum):
    """How a ReadJob treats content that the index has seen before."""

    USUAL = auto()
    AFRESH = auto()
    WITH_OCR = auto()


@dataclass
class ReadJob(Job):
    """Reads files into segments, until it has a segment's worth or has run for a while."""

    files: Sequence[Found]
    reading: Reading = Reading.USUAL
    is_second_try: bool = False
    ocr_failure: tuple[State, str] | None = None
    """What to record, beside the text that needs no OCR, after OCR has cost a worker."""

    @property
    def is_slow(self) -> bool:
        return self.reading is Reading.WITH_OCR

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        settings, outcome = context.settings, Outcome()
        memory = Memory(context.snapshot()) if self.reading is Reading.USUAL else None
        ocr = None
        if self.reading is Reading.WITH_OCR:
            ocr = PatientOcr(context.home.ocr, settings.ocr == "all", settings.languages)
        reader = FileReader(memory, ocr, pulse.tick)
        deadline = time.monotonic() + _SECONDS_PER_BATCH
        records: list[Record] = []
        size = 0
        for index, file in enumerate(fetched_ahead(self.files)):
            if index and (size >= RUN_SIZE or outcome.entries or time.monotonic() > deadline):
                outcome.unread = list(self.files[index:])
                break
            pulse.begin(index)
            is_whole = False
            for record in reader.records(file):
                # Only a container with much inside it is spread over several segments.
                if size >= 2 * RUN_SIZE or len(records) >= _DOCUMENTS_PER_SEGMENT:
                    outcome.entries.append(context.write_segment(records))
                    records, size = [], 0
                records.append(given_up(record, *self.ocr_failure) if self.ocr_failure else record)
                size += len(record.document.text)
                is_whole = not record.document.inside
            if not is_whole:
                outcome.missing.append(file[0])
        pulse.begin(-1)
        if records:
            outcome.entries.append(context.write_segment(records))
        return outcome


@dataclass
class MergeJob(Job):
    """Merges segments, less the documents that are deleted in `sources`."""

    sources: Sequence[Entry]

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        snapshot = Snapshot(context.home.segments, Manifest(tuple(self.sources)), {})
        sources = [
            (segment, live)
            for segment, entry in zip(snapshot.segments, self.sources, strict=True)
            if (live := entry.live(segment.count)).any()
        ]
        if not sources:
            return Outcome()
        with SpooledTemporaryFile(_MERGED_IN_MEMORY) as spool:
            sections = merge_segments(sources, context.settings.languages, spool)
            return Outcome([Entry.write(context.home.segments, _SEGMENT_SUFFIX, sections)])


@dataclass
class FamilyJob(ExtraJob):
    """Adds up the forms of the frequent words of the segment with this name."""

    segment: str
    languages: Sequence[str]
    replaces: Sequence[str] = ()

    def role(self, entry: Entry) -> str:
        return family_role(self.segment, self.languages)

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        segment = next(s for s in context.snapshot().segments if s.name == self.segment)
        sections = family_sections(segment, self.languages)
        return Outcome([Entry.write(context.home.segments, ".families", sections)])
