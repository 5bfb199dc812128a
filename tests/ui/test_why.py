"""The breakdown, its sliders, and the ways to widen and grade a search."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from deskfind.search import telling
from deskfind.ui.why.blocks import Bar
from tests.support import write_files
from tests.ui.driver import texts, until

FILES = {
    "long.txt": "invoice " * 6 + "tax " + "filler " * 200,
    "short.txt": "invoice tax garden",
    "bill.txt": "a bill for the garden shed",
    "shed.txt": "garden shed",
    "index.html": '<a href="shed.txt">see</a>',
    **{f"other{number}.txt": f"unrelated {number}" for number in range(6)},
}


@pytest.fixture
def user(show):
    return show(FILES)


@pytest.mark.parametrize("model", ["Standard", "BM25", "TF-IDF", "Cosine"])
def test_the_bars_add_up_on_one_scale_and_open_into_the_formula(user, model, qtmodeltester):
    user.search("invoice OR tax -shed")
    user.click("Ranking: Standard")
    user.choose(model)
    user.press("Down", "Ctrl+2")
    why, hit = user.page("why").list, user.window.results.hits()[0]
    qtmodeltester.check(why.model())
    total, *bars = (block for block in why.blocks if isinstance(block, Bar))
    values, best = [float(bar.value) for bar in bars], user.window.search.answer.best_score
    assert texts(why)[0].startswith("2nd of 2, mostly because")
    assert values == sorted(values, reverse=True)
    assert sum(values) == pytest.approx(float(total.value), rel=0.02)
    start, length, _ = bars[-1].tracks[0][0]
    assert start + length == pytest.approx(hit.score / best)
    assert {"any of: met", "“tax”: met", "not “shed”: met"} <= set(texts(why))

    part = hit.explanation.parts[1]
    user.click_block(why, bars[1].text)
    opened = texts(why)[texts(why).index(bars[1].text) + 1]
    assert opened.endswith(telling.formula(part))
    assert "in 2 of 11 files" in opened
    assert not why.grab().isNull()


def test_two_selected_results_are_compared(user):
    user.search("invoice ")
    user.click("Ranking: Standard")
    user.choose("BM25")
    user.click_row(user.view, 1, modifier=Qt.KeyboardModifier.ControlModifier)
    first, second = user.window.results.hits()
    gap = f"{first.score - second.score:.2f}"
    assert user.window.detail.tab == "why"
    assert texts(user.page("why").list)[0] == (
        f"A leads by {gap} points. The largest difference is “invoice”, where A has {gap} more."
    )
    user.click_row(user.view, 0)
    user.click("More actions")
    user.choose("Compare with the result below")
    assert len(user.selected()) == 2


def test_sliders_rerank_live_and_one_click_resets(user):
    assert user.search("invoice ") == ["short.txt", "long.txt"]
    user.click("Why this result")
    user.click("Tune")
    slider = user.control("b", QSlider)
    for position in range(slider.value(), -1, -1):
        slider.setValue(position)
    user.settle()
    assert user.names() == ["long.txt", "short.txt"]
    assert user.selected() == ["short.txt"]
    expected = user.library.search("invoice", b=0).hits[1].score
    assert user.window.results.hits()[0].score == pytest.approx(expected)
    user.click("Reset")
    assert (user.names(), slider.value()) == (["short.txt", "long.txt"], 15)


def test_why_a_dropped_or_picked_file_is_not_here(user, folder, tmp_path):
    user.search("invoice ")
    user.drop(folder / "bill.txt")
    said = user.window.dialogs.missing.list
    assert user.library.why(folder / "bill.txt", "invoice").message in texts(said)
    assert "“invoice”: not met" in texts(said)

    write_files(tmp_path / "outside", {"far.txt": "invoice"})
    user.click("Choose a file…")
    user.pick(tmp_path / "outside/far.txt")
    assert "It is not in an indexed folder." in texts(said)
    user.click("Add the folder outside")
    until(lambda: texts(said)[1].startswith("It is here: "))


def test_links_here_and_more_like_this(user):
    user.search("name:shed")
    assert "index.html, files" in texts(user.page("details"))
    user.click("More like this")
    assert user.names() == ["bill.txt", "short.txt"]
    user.click("Remove garden (from the file)")
    assert user.names() == ["bill.txt"]
    user.click("Remove Like shed.txt")
    assert len(user.names()) == len(FILES)


def test_marks_suggest_words_that_get_their_own_bar(user):
    user.search("bill ")
    user.click("Mark as relevant")
    user.click("Add the word shed")
    assert user.names() == ["bill.txt", "shed.txt"]
    assert any(text.startswith("shed: ") for text in texts(user.page("why").list))
    user.click("Remove shed (added)")
    assert user.names() == ["bill.txt"]
    user.click("Remove 1 mark")
    assert user.window.search.options.relevant == ()


def test_synonyms_are_edited_shown_and_removable(user):
    user.window.dialogs.open_settings("ranking")
    user.control("Synonyms").insertPlainText("invoice, bill")
    user.click("Done")
    assert "bill.txt" in user.search("invoice ")
    user.click("Remove bill (synonym of invoice)")
    assert "bill.txt" not in user.names()


def test_grades_feed_the_ranking_quality_view(user):
    user.click("Menu")
    user.choose("Ranking quality")
    chart = user.window.dialogs.quality.list
    assert texts(chart)[0].startswith("No search has")
    user.click("Close")
    user.search("invoice ")
    user.click("Grade")
    user.choose("Just what I wanted")
    assert [(g.query, g.grade) for g in user.library.grades.all()] == [("invoice", 3)]
    user.click("Menu")
    user.choose("Ranking quality")
    assert "BM25  ·  wins 1, loses 0: 1.000" in texts(chart)
    user.click_block(chart, "Boolean  ·  wins 0, loses 1: 0.631")
    user.click_block(chart, "invoice, nDCG 0.631, Loses to")
    assert user.names() == ["long.txt", "short.txt"]
