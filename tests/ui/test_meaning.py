"""Turning search by meaning on, and results that follow the words."""

import os

import pytest

from tests.ui.driver import texts, until

FILES = {
    "garage.txt": "The vehicle's ignition failed this morning and the engine would not turn over.",
    "race.txt": "The car won't start the race in first place, said the commentator.",
    "cake.txt": "Whisk the eggs with sugar, then fold in the flour.",
}


def test_a_download_is_announced_and_a_failure_leaves_word_search_working(show, tmp_path):
    user = show(FILES)
    user.window.dialogs.open_settings("ranking")
    page = user.window.dialogs.settings.pages["ranking"]
    page.name.setText("nobody/never-fetched")
    user.click("Search by meaning")
    assert user.dialog().accessibleName() == "Download the model?"
    user.click("Cancel")
    page.name.setText(str(tmp_path))
    (tmp_path / "tokenizer.json").write_text("{}")
    (tmp_path / "model.onnx").write_text("not a model")
    user.click("Search by meaning")
    assert "Searching by words goes on" in page.error.text()
    assert not (page.meaning.isChecked() or user.library.settings.meaning)
    assert user.search("eggs") == ["cake.txt"]


def test_word_results_come_first_and_the_fused_order_keeps_the_selection(show):
    user = show(FILES)
    if not (user.library.meaning_download().is_present or os.environ.get("CI")):
        pytest.skip("needs the meaning model; set CI=true to download it")
    user.library.enable_meaning()
    user.library.configure(meaning=False)
    user.window.dialogs.open_settings("ranking")
    user.click("Search by meaning")
    user.click("Done")
    user.library.update()
    until(lambda: user.window.search.answer.ranking.model == "hybrid")
    user.settle()
    seen = []
    user.window.search.answered.connect(lambda: seen.append((user.names(), user.selected())))
    user.search("car won't start ")
    assert seen[0] == (["race.txt"], ["race.txt"])
    assert seen[-1] == (["race.txt", "garage.txt"], ["race.txt"])
    user.press("Down")
    assert user.window.results.hits()[0].snippets[0].label == "by meaning"
    assert "close in meaning" in texts(user.page("why").list)[0]


def test_the_rerank_setting_adds_its_own_bar(show):
    pytest.importorskip("safetensors")
    user = show(FILES)
    if not user.library.rerank_download().is_present:
        pytest.skip("needs the reranking model")
    user.window.dialogs.open_settings("ranking")
    user.click("Rerank the top results")
    user.click("Done")
    user.search("car race ")
    parts = user.window.results.hits()[0].explanation.parts
    (label,) = (part.label for part in parts if part.kind == "rerank")
    assert any(text.startswith(label) for text in texts(user.page("why").list))
