from deskfind.extract.document import Document, State
from deskfind.extract.kinds import Kind
from deskfind.index.builder import build_segment
from deskfind.index.manifest import Entry, Manifest
from deskfind.index.record import Record, Source
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.recalling import Memory


def test_digests_that_differ_in_one_bit_are_told_apart(tmp_path):
    digests = [2**64 - 1, 2**64 - 2, 2**63, 2**63 + 1, 3, 1, 0, 3]
    records = [
        Record(
            Source(str(tmp_path / f"{n}.txt"), n + 1, n + 1, 1, 0.0, digest=digest),
            Document(Kind.TEXT, State.INDEXED, "", text=b"%d" % n),
        )
        for n, digest in enumerate(digests)
    ]
    entry = Entry.write(tmp_path, ".segment", build_segment(records, ["english"]))
    memory = Memory(Snapshot(tmp_path, Manifest((entry,)), {}))

    def recalled(digest):
        return [int(document.text) for document, _ in memory.recall(digest) or ()]

    assert list(map(recalled, digests)) == [[0], [1], [2], [3], [7], [5], [], [7]]
    assert list(map(recalled, (2, 2**63 + 2, 2**64 - 3))) == [[], [], []]
