"""Search by meaning with the real model."""

import os
import random
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from deskfind import DeskfindError, Library
from deskfind.meaning import hub
from deskfind.meaning.embedder import load_embedder
from deskfind.meaning.vectors import Vectors
from deskfind.search.browsing import Browser
from deskfind.storage.settings import Settings
from tests.support import found, marked, wait_until, write_files

MODEL = Settings().meaning_model
NOTES = {
    "garage/note.txt": "The vehicle suffered an ignition failure, so the engine never turned over.",
    "home/old.md": "Our automobile's battery is dead and the motor refuses to crank in winter.",
    "home/cake.txt": "Whisk the eggs with sugar, fold in flour, and bake for forty minutes.",
    "home/tax.txt": "Send the income return to the revenue office before the end of April.",
    "home/part.txt": "Ordered E619-1609 for the dishwasher; the courier comes on Monday.",
}
TOPICS = ("harbour", "orchard", "violin", "glacier", "parliament", "telescope", "tramway", "chess")


def fetched(model, files):
    """CI downloads the models. Elsewhere the tests use them only if they are there."""
    if not (os.environ.get("CI") or hub.local_files(model, files)):
        pytest.skip(f"needs the model {model}; set CI=true to download it")
    return hub.fetch(model, files, lambda done, total: None)


def filler(paragraphs, seed=0):
    rng = random.Random(seed)
    sentence = "On day {} the club discussed the {} and then visited the {} together. "
    return [
        "".join(sentence.format(rng.randrange(999), *rng.sample(TOPICS, 2)) for _ in range(9))
        for _ in range(paragraphs)
    ]


def vector_rows(library):
    vectors = Vectors(library.snapshot(), library.settings.meaning_model)
    return vectors.column("passage_key").tolist()


@pytest.fixture
def meaning(library, indexed):
    fetched(MODEL, hub.EMBEDDER_FILES)
    library.enable_meaning()
    return indexed


@pytest.mark.parametrize("model", ["meaning", None])
def test_a_paraphrase_with_no_shared_word_is_found_and_nonsense_is_not(meaning, model):
    library = meaning(NOTES)
    results = library.search("car won't start", model=model)

    assert results.model == (model or "hybrid")
    assert set(found(library, "car won't start", model=model)) == {"garage/note.txt", "home/old.md"}
    for hit in results.hits:
        assert hit.snippets[0].label == "by meaning"
        assert hit.snippets[0].text in NOTES.values()
        assert [part.kind for part in hit.explanation.parts] == ["meaning"]
        assert hit.explanation.parts[0].value == pytest.approx(hit.score)
    assert found(library, "car won't start", model="standard") == []
    assert found(library, "xqzvw blorfk jjkqp", model=model) == []
    assert found(library, "saturn's moons", model=model) == []


def test_exclusions_phrases_and_filters_stay_strict_and_change_no_score(meaning):
    library = meaning(NOTES)

    assert found(library, "car won't start NOT battery") == ["garage/note.txt"]
    assert found(library, 'car won\'t start "in winter"') == ["home/old.md"]
    assert found(library, "car AND engine") == []
    scores = {hit.path: hit.score for hit in library.search("engine won't start").hits}
    for filtered, name in (("ext:md", "old.md"), ("dir:garage", "note.txt")):
        (hit,) = library.search(f"engine won't start {filtered}").hits
        assert (hit.name, hit.score) == (name, scores[hit.path])


def test_an_exact_name_or_identifier_comes_first(meaning):
    library = meaning({**NOTES, "car trouble.txt": "See the invoice.", "x.txt": "Model E620-1700"})

    assert found(library, "car trouble")[0] == "car trouble.txt"
    assert found(library, "E619-1609")[0] == "home/part.txt"


def test_a_passage_deep_in_a_long_file_is_found_and_shown(meaning):
    paragraphs = filler(60)
    paragraphs[47] = "The physician prescribed antibiotics for her chest infection and fever. " * 8
    library = meaning({**NOTES, "diary.txt": "\n\n".join(paragraphs)})

    hit = library.search("doctor gave medicine to a sick woman").hits[0]
    assert hit.name == "diary.txt"
    assert "physician prescribed" in hit.snippets[0].text
    preview = Browser(library.rank("doctor gave medicine to a sick woman")).preview(hit.key)
    section = preview.section(preview.section_of(preview.best_match))
    assert paragraphs[47].strip(". ") in section.text[slice(*section.marks[0][:2])]
    best = library.passages("doctor gave medicine to a sick woman", limit=3)[0]
    assert (best.path, best.score) == (hit.path, hit.score)
    assert paragraphs[47].strip() in best.text
    assert "fever" in marked(library.search("doctor treats a fever", model="meaning").hits[0])


def test_text_is_embedded_once_and_its_vectors_leave_with_it(meaning, folder, monkeypatch):
    paragraphs = filler(40)
    library = meaning({**NOTES, "long.txt": "\n\n".join(paragraphs)})
    before, files = vector_rows(library), dict(library.snapshot().manifest.extras)

    (folder / "long.txt").rename(folder / "home/moved.txt")
    meaning({"copy.txt": NOTES["home/cake.txt"]})
    assert dict(library.snapshot().manifest.extras) == files
    assert set(found(library, "dessert recipe")) == {"copy.txt", "home/cake.txt"}

    meaning({"home/moved.txt": "\n\n".join(["A new opening line.", *paragraphs])})
    assert len(set(vector_rows(library)) - set(before)) <= 3

    (folder / "garage/note.txt").unlink()
    library.update()
    assert found(library, "car won't start") == ["home/old.md"]
    library.forget(folder / "home")
    assert len(vector_rows(library)) == 1
    library.forget(folder)
    assert os.listdir(library.home.segments) == ["manifest"]


def test_a_file_that_is_not_embedded_yet_keeps_its_place(meaning, folder):
    library = meaning(NOTES)
    library.configure(meaning=False)
    meaning({"new.txt": "engine engine engine: the starter of the engine"})
    library.configure(meaning=True)

    by_words = found(library, "engine starting problem", model="standard", match="any")
    assert by_words[0] == found(library, "engine starting problem")[0] == "new.txt"


def test_embedding_resumes_after_a_kill_with_every_opening_first(meaning, library, folder):
    write_files(folder, {f"{n}.txt": "\n\n".join(filler(45, n)) for n in range(12)})
    writer = subprocess.Popen(
        [sys.executable, "-c", "import deskfind; deskfind.Library().update()"]
    )
    try:
        wait_until(lambda: vector_rows(library), 120)
    finally:
        writer.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        writer.wait()
    vectors = Vectors(library.snapshot(), MODEL)
    assert np.count_nonzero(vectors.column("start") == 0) == 12
    assert vectors.bytes_left.any()

    library.update()
    vectors = Vectors(library.snapshot(), MODEL)
    assert not vectors.bytes_left.any()
    assert vectors.column("size").sum() == sum(path.stat().st_size for path in folder.iterdir())
    assert library.check() == []


def test_more_like_this_uses_meaning(meaning, folder):
    library = meaning(NOTES)

    assert found(library, "", like=(str(folder / "garage/note.txt"), ()))[0] == "home/old.md"


def test_a_local_model_folder_works_and_a_bad_one_leaves_word_search_alone(indexed, tmp_path):
    library, local = indexed(NOTES), tmp_path / "model"
    local.mkdir()
    with pytest.raises(DeskfindError, match=r"must hold tokenizer\.json"):
        library.enable_meaning(str(local))
    with pytest.raises(DeskfindError, match="meaning is off"):
        library.search("car", model="hybrid")

    for path in fetched(MODEL, hub.EMBEDDER_FILES):
        shutil.copy(path, local)
    library.enable_meaning(str(local))
    library.update()
    assert "home/old.md" in found(library, "car won't start")

    shutil.rmtree(local)
    load_embedder.cache_clear()
    with Library() as reopened:
        write_files(library.settings.folders[0], {"new.txt": "more sugar"})
        reopened.update()
        results = reopened.search("sugar")
    assert (results.model, results.total) == ("standard", 2)
    assert "is not here" in results.hints[0].message


def test_reranking_adds_its_own_part(indexed):
    fetched(hub.RERANKER, hub.RERANKER_FILES)
    library = indexed(
        {
            "a.txt": "Berlin people. People like Berlin. Live music in Berlin.",
            "b.txt": "Berlin has a population of 3.5 million people who live in its boroughs.",
        }
    )
    question = "how many people live in Berlin"

    assert found(library, question, match="any") == ["a.txt", "b.txt"]
    hits = library.search(question, match="any", rerank=True).hits
    assert hits[0].name == "b.txt"
    assert "rerank" in [part.kind for part in hits[0].explanation.parts]
    assert sum(part.value for part in hits[0].explanation.parts) == pytest.approx(hits[0].score)


def test_word_search_loads_nothing_for_meaning(indexed):
    indexed(NOTES)
    program = "import sys, deskfind; deskfind.Library().search('sugar'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert not {"onnxruntime", "tokenizers", "huggingface_hub", "PySide6"} & set(modules)


def test_the_model_runtime_keeps_no_telemetry(tmp_path):
    paths = fetched(MODEL, hub.EMBEDDER_FILES)
    program = f"from deskfind.meaning.embedder import Embedder; Embedder(*{paths!r}).embed('a')"
    quiet = ("CI", "ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in quiet}
    subprocess.run(
        [sys.executable, "-c", program], env=environment | {"HOME": str(tmp_path)}, check=True
    )

    assert list(tmp_path.iterdir()) == []


def test_a_paraphrase_beats_files_that_share_one_word_by_chance(meaning):
    noise = {f"{n}.txt": text for n, text in enumerate(filler(30))}
    noise["a.py"] = "def span(start, stop): return range(start, stop) if start else [start]"
    noise["fr.txt"] = "Je reste ici car il pleut, et car le livre est long."
    note = "The vehicle had an ignition failure on Monday and was towed away."
    library = meaning({**noise, "note.txt": note})

    assert found(library, "car won't start")[0] == "note.txt"


def test_the_shortlist_keeps_the_closest_passages(meaning, monkeypatch):
    library = meaning({**NOTES, "diary.txt": "\n\n".join(filler(150))})
    exact = library.search("car won't start", model="meaning").hits
    monkeypatch.setattr("deskfind.meaning.vectors.SHORTLIST", 16)

    assert library.search("car won't start", model="meaning").hits == exact
    aim = load_embedder(MODEL).embed("car won't start")
    cosines = Vectors(library.snapshot(), MODEL).similarities(aim)
    assert 2 <= np.count_nonzero(cosines) < len(cosines) / 2
