"""`deskfind search` and `deskfind why`."""

import csv
import io
import json
import zipfile

import pytest

from deskfind.library.export import plain_data
from tests.cli.program import answer, names, refusal, run

FILES = {
    "a.txt": "push with --force if the lease allows",
    "b.txt": "a draft of the lease, and the lease terms",
    "c.txt": "legal notes on parking",
    "broken.pdf": b"%PDF-1.7 cut short",
}


@pytest.fixture
def small(indexed):
    return indexed(FILES)


def test_hits_go_to_stdout_and_the_count_to_stderr(small, folder):
    out, errors = run("search", "parking")
    assert out.startswith(str(folder / "c.txt"))
    assert "    legal notes on parking\n" in out
    assert errors == "1 hit for “parking”.\n"


def test_json_is_the_record_that_python_gets(small):
    options = ("--model", "bm25", "--k1", "2", "--b=0", "--match", "any", "--limit", "2")
    expected = small.search("lease parking", 2, model="bm25", k1=2, b=0, match="any")
    assert answer("search", "lease parking", *options) == plain_data(expected)
    assert (expected.total, len(expected.hits)) == (3, 2)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-draft", "ext:txt"], ["a.txt", "c.txt"]),
        (["-legal", "ext:txt"], ["a.txt", "b.txt"]),
        (["-hello", "parking"], ["c.txt"]),
        (["lease", "-draft"], ["a.txt"]),
        (["lease", "--model", "bm25", "terms"], ["b.txt"]),
        (["--force"], ["a.txt"]),
        (["--force", "push"], ["a.txt"]),
        (["--", "push", "--force"], ["a.txt"]),
        (["push", "--force if"], ["a.txt"]),
        (["draft", "OR", "parking"], ["b.txt", "c.txt"]),
    ],
)
def test_a_query_may_start_with_a_dash_and_span_arguments(small, arguments, expected):
    assert names("--sort", "name", *arguments) == expected


@pytest.mark.parametrize(
    ("arguments", "mentions"),
    [
        ([], "what to search for"),
        (["lease", "--jsno"], "--jsno"),
        (["lease", "--limit"], "--limit"),
        (["lease", "--limit", "-1"], "0 or more"),
        (["lease", "--model", "best"], "best"),
        (["lease", "--b", "2"], "from 0 to 1"),
        (["lease", "--k1", "nan"], "k1"),
        (["lease", "--json", "-l"], "--json and -l"),
        (["lease " * 2000], "10,000"),
        (["--like", "nowhere.txt"], "nowhere.txt"),
    ],
)
def test_bad_arguments_are_refused(library, arguments, mentions):
    assert mentions in refusal("search", *arguments)


@pytest.mark.parametrize("form", [[], ["-l"], ["-0"], ["--csv"]])
def test_without_hits_advice_goes_to_stderr_and_partial_matches_are_no_hits(small, form):
    out, errors = run("search", "lease", "parkign", *form, status=1)
    assert ".txt" not in out
    assert "Did you mean: lease parking" in errors


def test_a_search_before_any_indexing_says_so(library):
    assert "Nothing is indexed yet" in run("search", "lease", status=1)[1]


def test_paths_come_once_each_and_the_limit_counts_files(indexed, folder):
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for number in range(30):
            archive.writestr(f"{number}.txt", "lease")
    indexed({"y.txt": "a lease among other words", "z.txt": "a lease among many more words"})
    assert names("lease") == ["all.zip", "y.txt", "z.txt"]
    out, errors = run("search", "lease", "-l0", "--limit", "2")
    assert out == f"{folder / 'all.zip'}\0{folder / 'y.txt'}\0"
    assert "--limit 0" in errors


def test_a_boolean_export_is_complete_and_lists_what_was_not_searched(indexed, folder):
    indexed({f"{n:02}.txt": "lease" for n in range(25)} | {"broken.pdf": FILES["broken.pdf"]})
    assert len(answer("search", "lease")["hits"]) == 20
    assert len(answer("search", "lease", "--model", "boolean", "--limit", "3")["hits"]) == 3
    assert len(names("lease", "--model", "boolean")) == 25
    review = answer("search", "lease", "--model", "boolean")
    assert (len(review["hits"]), review["reading"]) == (25, "“lease”")
    assert [p["path"] for p in review["unsearchable"]] == [str(folder / "broken.pdf")]
    out = run("search", "lease", "--model", "boolean", "--csv")[0]
    statuses = [row["status"] for row in csv.DictReader(io.StringIO(out))]
    assert statuses == ["hit"] * 25 + ["not searched: damaged"]


def test_explain_and_why_print_the_same_breakdown(small, folder):
    out = run("search", "lease", "-draft", "--explain")[0]
    why = run("why", folder / "a.txt", "lease", "-draft")[0]
    assert why.splitlines()[1:] == out.rstrip().splitlines()[2:]
    assert small.why(folder / "a.txt", "lease -draft").message in why
    assert "rarity 0.47 (in 2 of 3 files) × repetition 1 (once)" in why
    assert "not “draft”: met" in why


def test_why_gives_the_first_reason(small, folder, tmp_path):
    (folder / ".hidden.txt").write_text("lease")
    (folder / "new.txt").write_text("lease")
    (tmp_path / "outside.txt").write_text("lease")
    for path, reason in [
        (folder / "c.txt", "does not match “lease”"),
        (folder / "broken.pdf", "damaged"),
        (folder / ".hidden.txt", "hidden files"),
        (folder / "new.txt", "run: deskfind index"),
        (tmp_path / "outside.txt", "not in an indexed folder"),
        (folder / "gone.txt", "cannot be reached"),
    ]:
        assert reason in run("why", path, "lease", status=1)[0]
    assert "It is indexed." in run("why", folder / "c.txt")[0]
    assert answer("why", folder / "b.txt", "lease")["place"] == 0


def test_like_finds_other_files_by_words_that_can_be_dropped(small, folder):
    assert names("--like", folder / "a.txt") == ["b.txt"]
    assert names("--like", folder / "a.txt", "--without", "lease", status=1) == []


def test_passages_are_whole(small, folder):
    [passage] = json.loads(run("search", "parking", "--passages", "--json")[0])
    assert (passage["path"], passage["text"]) == (str(folder / "c.txt"), FILES["c.txt"])
    assert FILES["c.txt"] in run("search", "parking", "--passages")[0]


def test_a_search_imports_only_what_it_needs(small):
    errors = run("search", "lease", PYTHONPROFILEIMPORTTIME="1")[1]
    imported = {line.rpartition("|")[2].strip() for line in errors.splitlines()}
    assert "numpy" in imported
    assert not imported & {"rich", "PySide6", "onnxruntime", "subprocess", "deskfind.indexer"}
