"""Archives: members, nesting, damage, passwords and bombs."""

import bz2
import errno
import gzip
import io
import lzma
import random
from functools import partial

import pytest

from deskfind.extract import limits
from deskfind.extract.document import State
from deskfind.extract.kinds import Kind
from deskfind.extract.reader import read
from tests.extract.samples import (
    copied,
    make_7z,
    make_docx,
    make_mail,
    make_pdf,
    make_tar,
    make_zip,
    paragraph,
    read_all,
    read_one,
)

MAKERS = {
    "a.zip": make_zip,
    "a.7z": make_7z,
    "a.tar": make_tar,
    "a.tgz": partial(make_tar, compression="gz"),
    "a.tar.bz2": partial(make_tar, compression="bz2"),
    "backup": partial(make_tar, compression="xz"),
}
every_archive = pytest.mark.parametrize("name", MAKERS)


@every_archive
def test_members(name):
    files = {
        "empty.txt": b"",
        "bad.pdf": b"%PDF-1.4 broken",
        "film.mp4": bytes(9000),
        "dir/résumé.txt": b"skills",
        "inner.zip": make_zip({"deep.txt": "deep"}),
    }
    data = MAKERS[name](files)
    documents = read_all(name, data)
    assert {inside: (each.kind, each.state, each.text) for inside, each in documents.items()} == {
        (): (Kind.ARCHIVE, State.INDEXED, b""),
        ("empty.txt",): (Kind.TEXT, State.INDEXED, b""),
        ("bad.pdf",): (Kind.PDF, State.DAMAGED, b""),
        ("film.mp4",): (Kind.VIDEO, State.NAME_ONLY, b""),
        ("dir/résumé.txt",): (Kind.TEXT, State.INDEXED, b"skills"),
        ("inner.zip",): (Kind.ARCHIVE, State.INDEXED, b""),
        ("inner.zip", "deep.txt"): (Kind.TEXT, State.INDEXED, b"deep"),
    }
    for member, content in files.items():
        assert documents[member,].size == len(content)
        assert documents[member,].date > 1_600_000_000
        assert copied(name, data, documents[member,].locator) == content
    assert copied(name, data, documents["inner.zip", "deep.txt"].locator) == b"deep"


@pytest.mark.parametrize("locator", [(1,), (0, 0)])
def test_copying_a_member_that_is_gone(locator):
    with pytest.raises(LookupError):
        copied("a.zip", make_zip({"a.txt": "text"}), locator)


def test_junk_and_secrets_are_left_out():
    junk = ("__MACOSX/a.txt", ".DS_Store", "p/.git/config", "node_modules/a/b.js", "ssh/id_rsa")
    data = make_tar(dict.fromkeys((*junk, "./kept.txt"), "text"))
    assert set(read_all("a.tar", data)) == {(), ("kept.txt",)}


@pytest.mark.parametrize("make", [make_zip, make_tar])
def test_no_member_is_written_under_its_name(make, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    documents = read_all("a", make({"../out.txt": "up", "here.txt": "here"}))
    assert documents["../out.txt",].text == b"up"
    assert [path.name for path in tmp_path.rglob("*")] == ["work"]


@pytest.mark.parametrize(("extension", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_a_compressed_file_reads_as_the_file_itself(extension, module):
    (page,) = read_all(f"a.html.{extension}", module.compress(b"<p>text</p>")).values()
    assert (page.kind, page.text) == (Kind.WEB, b"text\n")


def test_a_member_too_large_for_memory_is_read_to_its_end():
    assert (
        read_one("a.log.gz", gzip.compress(b"line\n" * 4_000_000 + b"last", 1)).text[-4:] == b"last"
    )


@pytest.mark.parametrize("levels", [8, 9])
def test_nesting_stops_after_eight_levels(levels):
    data = make_zip({"a.txt": "core"})
    for _ in range(levels - 1):
        data = make_zip({"a.zip": data})
    documents = read_all("a.zip", data)
    deepest = documents[max(documents, key=len)]
    assert len(deepest.inside) == 8
    assert (deepest.state, deepest.text) == (
        (State.INDEXED, b"core") if levels == 8 else (State.PAST_LIMIT, b"")
    )


@pytest.mark.parametrize("name", ["a.zip", "a.7z", "a.tgz"])
def test_a_bomb_is_refused(name, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 100_000)
    documents = read_all(name, MAKERS[name]({"a.txt": b"a " * 1_000_000}))
    assert documents[()].state is State.PAST_LIMIT
    assert not any(each.text for each in documents.values())


def test_nested_bombs_share_one_budget(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1_000_000)
    inner = make_zip({"a.txt": b"a " * 300_000})
    documents = read_all("a.zip", make_zip({f"{number}.zip": inner for number in range(20)}))
    assert documents["19.zip",].state is State.PAST_LIMIT
    assert sum(len(each.text) for each in documents.values()) < 2_000_000


def test_a_locked_zip_still_lists_its_names():
    data = bytearray(make_zip({"a.txt": "text"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    states = {inside: each.state for inside, each in read_all("a.zip", bytes(data)).items()}
    assert states == {(): State.NEEDS_PASSWORD, ("a.txt",): State.NEEDS_PASSWORD}


@pytest.mark.parametrize("hide_names", [False, True])
def test_a_locked_7z(hide_names):
    data = make_7z({"a.txt": "text"}, password="secret", header_encryption=hide_names)
    assert {each.state for each in read_all("a.7z", data).values()} == {State.NEEDS_PASSWORD}


@pytest.mark.parametrize("name", ["a.tar", "a.tgz"])
def test_an_archive_cut_short_keeps_its_earlier_members(name):
    data = MAKERS[name]({"a.txt": "kept", "b.txt": random.Random(1).randbytes(100_000).hex()})
    documents = read_all(name, data[: len(data) // 2])
    assert documents["a.txt",].text == b"kept"
    assert documents["b.txt",].state is documents[()].state is State.DAMAGED


def test_a_failing_disk_is_not_blamed_on_the_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            raise OSError(errno.EIO, "Input/output error")

    with pytest.raises(OSError, match="Input/output"):
        list(read("a.txt", Failing(b"text")))


@pytest.mark.parametrize(
    "make",
    [
        lambda: make_pdf(["text"]),
        lambda: make_docx(paragraph("text")),
        lambda: bytes(make_mail("Lease", "text", [("a.zip", make_zip({"a.txt": "text"}))])),
        lambda: make_7z({"a.txt": "text"}),
        lambda: make_tar({"a.txt": "text"}, "gz"),
    ],
    ids=["pdf", "docx", "mail", "7z", "tgz"],
)
def test_random_damage_never_raises(make):
    sound, chance = make(), random.Random(4)
    for _ in range(40):
        data = bytearray(sound)
        data[chance.randrange(len(data))] = chance.randrange(256)
        documents = list(read("a", io.BytesIO(data[: chance.choice([None, len(data) // 2])])))
        assert [each.inside for each in documents].count(()) == 1
        assert all(each.reason or each.state is State.INDEXED for each in documents)
