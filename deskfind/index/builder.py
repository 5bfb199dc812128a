"""Builds one segment from records."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

import numpy as np
from xxhash import xxh3_64_intdigest

from deskfind.arrays import Array, narrowed, offsets, spread
from deskfind.extract.kinds import Kind
from deskfind.index.catalog import catalog_sections
from deskfind.index.columns import bytes_sections, ragged_sections
from deskfind.index.compression import compress
from deskfind.index.inversion import Field, Inverted, Lists, Stream, invert
from deskfind.index.list_merge import merge_lists
from deskfind.index.postings import PostingLists, posting_sections
from deskfind.index.record import (
    ANCHOR_STEP,
    NUMBER_COLUMNS,
    TEXT_BLOCK,
    Flag,
    Record,
    address,
    length_column,
    path_key,
)
from deskfind.index.sections import SectionFile, Sections
from deskfind.text.folding import fold_lines, readable, whole_keys

RUN_SIZE = 12 << 20
"""About this many bytes are inverted at once; the arrays take some 25 times as much."""
_WORD_BREAK = re.compile(rb'[\s,;"<>(){}]|\xe3\x80[\x81\x82]')
_FIELDS = {field.name.lower(): field for field in Field}


def build_segment(records: Sequence[Record], languages: Sequence[str]) -> Sections:
    """The sections of a segment whose documents are the records, in order."""
    inverter = _Inverter(len(records), languages)
    for doc, record in enumerate(records):
        inverter.add(doc, record)
    sections = inverter.finish([len(record.document.text) for record in records])

    addresses = [address(record.source.path, record.document.locator) for record in records]
    names = [_listed_name(record) for record in records]
    folded_names = fold_lines(names)
    name_lines = [line + b"\n" for line in folded_names.encode().split(b"\n")[:-1]]
    titles = [record.document.fields.get("title", "") for record in records]
    numbers = dict(zip(NUMBER_COLUMNS, zip(*map(_numbers, records), strict=True), strict=False))
    numbers |= {
        "name_key": tuple(whole_keys(folded_names)),
        "stem_key": tuple(whole_keys(fold_lines([name.rpartition(".")[0] for name in names]))),
        "title_key": tuple(whole_keys(fold_lines(titles))),
    }
    for name, values in numbers.items():
        sections[name] = [np.array(values, NUMBER_COLUMNS[name])]

    blocks = [_text_blocks(record.document.text) for record in records]
    links = ["\n".join(record.document.links) for record in records]
    return {
        **sections,
        **catalog_sections(addresses, name_lines),
        **bytes_sections("address", addresses),
        **bytes_sections("name", name_lines),
        **bytes_sections("details", list(map(_details, records))),
        **bytes_sections("text", list(map(b"".join, blocks))),
        **bytes_sections("links", [compress(readable(x).encode()) if x else b"" for x in links]),
        **_number_rows("blocks", [list(accumulate(map(len, row))) for row in blocks]),
        **_number_rows("pages", [record.document.pages for record in records]),
    }


class _Inverter:
    """Inverts documents in runs of bounded size, noting their lengths and anchors."""

    def __init__(self, count: int, languages: Sequence[str]) -> None:
        self._languages = languages
        self._lengths = np.zeros((len(Field), count), np.int64)
        self._streams: list[Stream] = []
        self._text_offsets: list[int] = []
        self._waiting = 0
        self._anchors: list[Array] = []
        self._runs: list[PostingLists] = []

    def add(self, doc: int, record: Record) -> None:
        source, document = record.source, record.document
        folder = source.path[source.below : source.path.rfind(os.sep) + 1].replace(os.sep, " ")
        for key, text in (("name", record.name), ("folder", folder), *document.fields.items()):
            self._add_stream(Stream(doc, _FIELDS[key], readable(text).encode()), 0)
        for offset, piece in _pieces(document.text):
            # A later piece needs the length of the earlier ones, known once they are inverted.
            if offset or self._waiting + len(piece) > 1.5 * RUN_SIZE:
                self._spill()
            base = int(self._lengths[Field.BODY, doc]) if offset else 0
            self._add_stream(Stream(doc, Field.BODY, piece, base), offset)

    def finish(self, text_sizes: list[int]) -> Sections:
        count = len(text_sizes)
        if self._runs:
            self._spill()
            ranges = merge_lists(self._runs, [None] * len(self._runs), self._languages)
        else:
            ranges = iter([self._invert()])
        sections = posting_sections(ranges, self._languages, count)
        for field in Field:
            sections[length_column(field)] = [narrowed(self._lengths[field])]
        anchor_counts = -(-self._lengths[Field.BODY] // ANCHOR_STEP)
        anchors = np.insert(np.concatenate(self._anchors), offsets(anchor_counts)[1:], text_sizes)
        return sections | ragged_sections("anchors", [narrowed(anchors)], anchor_counts + 1)

    def _add_stream(self, stream: Stream, text_offset: int) -> None:
        self._streams.append(stream)
        self._text_offsets.append(text_offset)
        self._waiting += len(stream.text)

    def _spill(self) -> None:
        if self._streams:
            sections = posting_sections([self._invert()], self._languages, self._lengths.shape[1])
            self._runs.append(PostingLists(SectionFile.in_memory(sections)))

    def _invert(self) -> Lists:
        inverted = invert(self._streams, self._languages)
        docs, fields, _, bases = zip(*self._streams, strict=True)
        self._lengths[fields, docs] += inverted.lengths
        self._note_anchors(inverted, np.array(fields) == Field.BODY, np.array(bases))
        self._streams, self._text_offsets, self._waiting = [], [], 0
        return inverted.lists

    def _note_anchors(self, inverted: Inverted, is_body: Array, bases: Array) -> None:
        firsts = -(-bases // ANCHOR_STEP)
        ends = np.where(is_body, -(-(bases + inverted.lengths) // ANCHOR_STEP), firsts)
        origins = (offsets(inverted.lengths)[:-1] - bases).repeat(ends - firsts)
        starts = inverted.word_starts.take(spread(firsts, ends) * ANCHOR_STEP + origins)
        shifts = self._text_offsets - inverted.text_starts[:-1]
        self._anchors.append(starts + shifts.repeat(ends - firsts))


def _pieces(text: bytes) -> Iterator[tuple[int, bytes]]:
    """The text in pieces of about RUN_SIZE that end between words, each with its offset."""
    start = 0
    while start < len(text):
        cut = len(text) > start + RUN_SIZE and _WORD_BREAK.search(text, start + RUN_SIZE)
        stop = cut.end() if cut else len(text)
        yield start, text[start:stop]
        start = stop


def _listed_name(record: Record) -> str:
    """A message is named by its subject, and is given the extension that it would be saved with."""
    is_message = record.document.inside and record.document.kind is Kind.MAIL
    if is_message and not record.name.lower().endswith((".eml", ".msg", ".mbox")):
        return record.name + ".eml"
    return record.name


def _numbers(record: Record) -> tuple[float, ...]:
    """The first of NUMBER_COLUMNS."""
    source, document = record.source, record.document
    digest, size, flags = source.digest, source.size, 0
    if document.inside:
        size, flags = document.size or len(document.text), Flag.MEMBER
        digest = xxh3_64_intdigest(document.text, size) if document.text else 0
    if document.scans or document.pictures or document.links or record.ocr_keys:
        flags += int(Flag.SCANS) * document.scans + int(Flag.PICTURES) * document.pictures
        flags += int(Flag.LINKS) * bool(document.links) + int(Flag.OCR) * bool(record.ocr_keys)
    date = source.modified if document.date is None else document.date
    key = path_key(source.path)
    return (
        key,
        source.stamp,
        digest,
        size,
        date,
        document.kind,
        document.state,
        flags,
        record.members,
        xxh3_64_intdigest(document.text, sum(document.pages)),
        len(document.text),
    )


def _details(record: Record) -> bytes:
    document = record.document
    details = {
        "inside": document.inside,
        "fields": dict(document.fields),
        "reason": document.reason,
        "sheets": list(document.sheets),
        "dated": document.date is not None,
        "ocr": list(record.ocr_keys),
    }
    present = {key: value for key, value in details.items() if value}
    return json.dumps(present, separators=(",", ":")).encode() if present else b""


def _text_blocks(text: bytes) -> list[bytes]:
    view = memoryview(text)
    return [compress(view[at : at + TEXT_BLOCK]) for at in range(0, len(text), TEXT_BLOCK)]


def _number_rows(name: str, rows: Sequence[Sequence[int]]) -> Sections:
    values = narrowed(np.fromiter(chain.from_iterable(rows), np.int64))
    return ragged_sections(name, [values], np.fromiter(map(len, rows), np.int64))
