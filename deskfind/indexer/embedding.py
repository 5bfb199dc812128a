"""Keeps the passage vectors in step with the documents: embeds, merges and erases them."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from xxhash import xxh3_64_intdigest

from deskfind.arrays import Array, is_among
from deskfind.index import merge_policy
from deskfind.index.manifest import Entry
from deskfind.index.snapshot import Snapshot
from deskfind.index.writer import IndexWriter
from deskfind.indexer.handover import Progress
from deskfind.indexer.jobs import Context, ExtraJob, Outcome, Pulse
from deskfind.indexer.pool import core_count
from deskfind.meaning import passages
from deskfind.meaning.vectors import (
    Row,
    Vectors,
    merged_sections,
    quantised,
    role_prefix,
    vector_sections,
)
from deskfind.storage.settings import Settings

_SUFFIX = ".vectors"
_PASSAGES_PER_CORE = 96
"""For one job: a few seconds of work, which is what a kill can lose."""
_MOST_COPIED = 20_000


@dataclass
class EmbedJob(ExtraJob):
    """Embeds the next passages: every text's opening first, and recent files first."""

    prefix: str

    def role(self, entry: Entry) -> str:
        return self.prefix + entry.name

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        from concurrent.futures import ThreadPoolExecutor

        from deskfind.meaning.embedder import load_embedder

        snapshot, model = context.snapshot(), context.settings.meaning_model
        vectors, embedder, cores = Vectors(snapshot, model), load_embedder(model), core_count()
        order = vectors.column("passage_key").argsort()
        known = vectors.column("passage_key").take(order)
        found: dict[int, tuple[float, Array]] = {}
        new: dict[int, str] = {}
        places = []
        for text_key, start, text in islice(_missing(snapshot, vectors), _MOST_COPIED):
            words = " ".join(text.decode().split())
            key = xxh3_64_intdigest(words.encode())
            places.append((text_key, start, len(text), key))
            at = known.searchsorted(np.uint64(key))
            if at < len(known) and known[at] == key:
                found[key] = vectors.column("scale")[order[at]], vectors.codes(int(order[at]))
            else:
                new[key] = words
            if len(new) >= _PASSAGES_PER_CORE * cores:
                break
        with ThreadPoolExecutor(cores) as threads:
            for key, vector in zip(new, threads.map(embedder.embed, new.values()), strict=True):
                found[key] = quantised(vector * any(map(str.isalpha, new[key])))
        sections = vector_sections([Row(*place, *found[place[3]]) for place in places])
        return Outcome([Entry.write(context.home.segments, _SUFFIX, sections)])


def _missing(snapshot: Snapshot, vectors: Vectors) -> Iterator[tuple[int, int, bytes]]:
    """The text key, offset and text of each passage that has no vector, in the order of need."""
    docs = vectors.bytes_left.nonzero()[0]
    is_new = vectors.bytes_left.take(docs) == snapshot.column("text_size").take(docs)
    openings_only = is_new.any()
    docs = docs[is_new] if openings_only else docs
    seen = set()
    for doc in docs.take((-snapshot.column("date").take(docs)).argsort(kind="stable")).tolist():
        if (key := int(snapshot.column("text_key")[doc])) in seen:
            continue
        seen.add(key)
        rows = vectors.rows_of(doc)
        done = dict(
            zip(*(vectors.column(n).take(rows).tolist() for n in ("start", "size")), strict=True)
        )
        first = 0
        while first in done:
            first += done[first]
        rest = (p for p in passages.passages_from(*snapshot.locate(doc), first) if p[0] not in done)
        for start, text in islice(rest, 1 if openings_only else None):
            yield key, start, text


@dataclass
class VectorMergeJob(ExtraJob):
    """Merges vector files of one model, less the rows of texts that have left the index."""

    replaces: Sequence[str]

    def role(self, entry: Entry) -> str:
        return f"{self.replaces[0].rpartition(' ')[0]} {entry.name}"

    def run(self, context: Context, pulse: Pulse) -> Outcome:
        snapshot = context.snapshot()
        sources = [(snapshot.extras[role], _live_rows(snapshot, role)) for role in self.replaces]
        if not any(live.any() for _, live in sources):
            return Outcome()
        return Outcome([Entry.write(context.home.segments, _SUFFIX, merged_sections(sources))])


def _live_rows(snapshot: Snapshot, role: str) -> Array:
    texts = snapshot.derived("live texts", lambda: snapshot.column("text_key")[snapshot.live])
    return is_among(snapshot.extras[role]["text_key"].whole(), texts)


class VectorKeeper:
    """Vectors are kept while meaning search is off, but still erased with their text."""

    def __init__(self, writer: IndexWriter, settings: Settings) -> None:
        self._writer, self._settings = writer, settings
        self._prefix = role_prefix(settings.meaning_model)
        self._shares: dict[str, float] = {}
        self._texts: object = None
        self._began: tuple[float, int] | None = None
        self.failure = ""
        """Why nothing can be embedded, if so."""
        extras = writer.snapshot.manifest.extras
        others = [
            r for r in extras if r.startswith(role_prefix()) and not r.startswith(self._prefix)
        ]
        writer.replace_extras(others, {})

    def erasing_job(self) -> ExtraJob | None:
        """The next rewrite of a file that holds a vector of any text that has left the index."""
        stale = [role for role, share in self._live_shares().items() if share < 1]
        return VectorMergeJob(stale[:1]) if stale else None

    def next_job(self) -> ExtraJob | None:
        """One job at a time is enough, as embedding uses every core."""
        extras, shares = self._writer.snapshot.manifest.extras, self._live_shares()
        roles = {extras[role].name: role for role in shares}
        sized = sorted(merge_policy.Sized(shares[r] * extras[r].size, extras[r]) for r in shares)
        if not self._passages_left():
            self._began = None
            sources = merge_policy.settling(sized)
            return VectorMergeJob([roles[entry.name] for entry in sources]) if sources else None
        # The vectors of a text's last version wait a while, as its new version may use them.
        sources = [item.entry for item in sized if merge_policy.is_overdue(item.entry)][:1]
        sources = sources or merge_policy.busy([i for i in sized if not i.entry.deleted_since])
        return (
            VectorMergeJob([roles[e.name] for e in sources]) if sources else EmbedJob(self._prefix)
        )

    def progress(self) -> Progress:
        """In passages, of which the number left is an estimate."""
        left, now = self._passages_left(), time.monotonic()
        done = len(Vectors.of(self._writer.snapshot, self._settings.meaning_model).column("size"))
        since, before = self._began = self._began or (now, done)
        seconds = left * (now - since) / (done - before) if done > before else None
        return Progress("meaning", done, done + left, seconds and round(seconds, -1))

    def _passages_left(self) -> int:
        if self.failure or not self._settings.meaning:
            return 0
        snapshot = self._writer.snapshot
        left = Vectors.of(snapshot, self._settings.meaning_model).bytes_left
        return snapshot.derived("passages left", lambda: int(np.ceil(left / passages.USUAL).sum()))

    def _live_shares(self) -> dict[str, float]:
        """The share of each file's rows that is still in use. Notes when that first fell."""
        snapshot = self._writer.snapshot
        known = self._shares if self._texts == snapshot.manifest.segments else {}
        roles = [role for role in snapshot.extras if role.startswith(self._prefix)]
        self._shares = {r: known.get(r) or float(_live_rows(snapshot, r).mean()) for r in roles}
        self._texts = snapshot.manifest.segments
        for role, share in self._shares.items():
            entry = snapshot.manifest.extras[role]
            since = (entry.deleted_since or time.time()) if share < 1 else 0
            self._writer.replace_extras([], {role: entry._replace(deleted_since=since)})
        return self._shares
