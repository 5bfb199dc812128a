"""`deskfind eval COLLECTION`."""

import json

import pytest

from deskfind.evaluation.collection import Collection, CollectionError
from deskfind.evaluation.experiment import staged
from deskfind.storage.settings import Settings
from tests.cli.program import answer, refusal, run
from tests.support import shared, write_files

CORPUS = [
    {"_id": "d1", "title": "Newton <b>&amp;", "text": "laws motion\x00explain force"},
    {"_id": "d2", "text": "newton second law relates force mass", "links": ["d1", "absent"]},
    {"_id": "../d 3", "title": "", "text": "photosynthesis converts light", "links": ["d1"]},
    {"_id": 4, "title": "", "text": ""},
]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write_collection(folder, **changes):
    queries = [
        {"_id": "1", "text": 'NOT -newton "force ext:pdf'},
        {"_id": "2", "text": "light? zebra"},
        {"_id": "3", "text": "?"},
        {"_id": "unjudged", "text": "mass"},
    ]
    files = {
        "corpus": lines(CORPUS),
        "queries": lines(queries),
        "qrels": "query-id\tcorpus-id\tscore\n1\td1\t2\n1\td2\t1\n2\t../d 3\t1\n3\t4\t1\n",
        **changes,
    }
    paths = {"corpus": "corpus.jsonl", "queries": "queries.jsonl", "qrels": "qrels/test.tsv"}
    write_files(folder, {paths[name]: text for name, text in files.items() if text is not None})
    return folder


@pytest.fixture
def collection(tmp_path):
    return write_collection(tmp_path / "collection")


def test_queries_are_plain_words_and_the_users_home_is_untouched(library, collection, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    report = answer("eval", collection, "-k", "2", "--runs", tmp_path / "runs", TMPDIR=str(scratch))
    models = {scores["model"]: scores["metrics"] for scores in report["models"]}
    assert list(models) == ["standard", "bm25", "tfidf", "cosine", "boolean"]
    assert [query["ndcg"]["standard"] for query in report["queries"]] == [1, 1, 0]
    assert (models["bm25"]["precision"], models["bm25"]["recall"]) == pytest.approx((1 / 2, 2 / 3))
    assert (report["documents"], report["gain"]) == (4, "linear")
    last = (tmp_path / "runs" / "bm25.run").read_text().splitlines()[-1].split()
    assert [*last[:4], last[5]] == ["2", "Q0", "../d%203", "1", "bm25"]
    assert not library.home.config.exists()
    assert not list(scratch.iterdir())


def test_the_table_names_its_gain(library, collection):
    out = run("eval", collection, "--model", "bm25", "--gain", "exponential", "-k", "5")[0]
    assert "exponential gain" in out
    assert [line.split()[:2] for line in out.splitlines()[1:-1]] == [["model", "nDCG@5"]]
    assert "1 or more" in refusal("eval", collection, "-k", "0")
    assert "dev.tsv" in refusal("eval", collection, "--split", "dev")


def test_meaning_is_scored_when_asked_for(library, collection):
    if not library.meaning_download().is_present:
        pytest.skip("needs the meaning model in the Hugging Face cache")
    report = answer("eval", collection, "--meaning")
    assert [scores["model"] for scores in report["models"]][-2:] == ["meaning", "hybrid"]
    assert report["queries"][1]["ndcg"]["meaning"] == 1
    assert not library.settings.meaning


def test_only_the_title_the_text_and_the_links_are_indexed(collection):
    with staged(Collection(collection), Settings()) as experiment:
        library = experiment.library
        library.update()
        [hit] = library.search("title:newton").hits
        assert library.search('"newton b amp laws motion explain force"').hits[0].path == hit.path
        parts = library.search("*o*").hits[0].explanation.parts
        assert {part.kind for part in parts} == {"body", "title", "links"}
        assert library.search("html OR pages OR d1 OR 0* OR 1*").total == 0


def test_run_files_give_the_same_figures_in_ir_measures(library, tmp_path):
    ir, folder = pytest.importorskip("ir_measures"), shared("collections/cacm")
    report = answer("eval", folder, "--runs", tmp_path)
    names = {"ndcg": ir.nDCG @ 10, "precision": ir.P @ 10, "mrr": ir.RR, "map": ir.AP}
    for scores in report["models"]:
        written = ir.read_trec_run((tmp_path / f"{scores['model']}.run").read_text())
        expected = ir.calc_aggregate(names.values(), Collection(folder).grades, written)
        for name, theirs in names.items():
            assert scores["metrics"][name] == pytest.approx(expected[theirs], abs=1e-5)


def test_byte_order_marks_line_ends_and_blank_lines_make_no_difference(collection, tmp_path):
    plain = Collection(collection)
    documents = list(plain.documents())
    for path in collection.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n \r\n"))
    other = Collection(collection)
    assert (other.queries, other.grades) == (plain.queries, plain.grades)
    assert list(other.documents()) == documents


@pytest.mark.parametrize("qrels", ["1\td1\t2\n", "1 0 d1 2\n", "q\td\tscore\n1\td1\t2.0\n"])
def test_judgements_may_lack_headings_or_be_as_at_trec(tmp_path, qrels):
    assert Collection(write_collection(tmp_path, qrels=qrels)).grades == {"1": {"d1": 2}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"corpus": None}, "no .*corpus.jsonl"),
        ({"qrels": None}, "no .*test.tsv"),
        ({"corpus": "\n"}, "corpus.jsonl is empty"),
        ({"corpus": b'{"_id": "caf\xe9"}'}, "not UTF-8"),
        ({"corpus": lines(CORPUS) + "{"}, "line 5: it is not valid JSON"),
        ({"corpus": "[1]"}, "line 1: .*_id"),
        ({"corpus": lines(CORPUS * 2)}, "d1 is used twice"),
        ({"corpus": '{"_id": 1, "text": 5}'}, "a string"),
        ({"corpus": '{"_id": 1, "contents": "a"}'}, "a text"),
        ({"corpus": '{"_id": 1, "text": "", "links": "d1"}'}, "list of ids"),
        ({"qrels": "query-id\tcorpus-id\tscore\n"}, "no judgements"),
        ({"qrels": "1\td1\t1\n1\td2\thigh\n"}, "line 2: .*grade"),
        ({"qrels": "1\td1\t0.5\n"}, "line 1: .*grade"),
        ({"qrels": "1\td1\t1\n1\td1\t2\n"}, "another grade"),
        ({"qrels": "9\td1\t1\n"}, "query 9"),
    ],
)
def test_a_malformed_collection_gets_a_clear_error(tmp_path, changes, message):
    with pytest.raises(CollectionError, match=message):
        Collection(write_collection(tmp_path, **changes))
