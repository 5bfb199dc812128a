"""From the first run to a painted row, and the ways to fill the search field."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from deskfind.query.parser import parse
from deskfind.ui.look import theme
from deskfind.ui.query.form import compose
from deskfind.ui.results.delegate import snippet_line
from tests.support import write_files
from tests.ui.driver import texts, until

FILES = {
    "a.txt": "The invoice for March. This invoice is overdue.",
    "b.txt": "An invoice among many other words of a much longer note about the garden.",
    "c.txt": "Minutes of the meeting.",
    "Taxes/d.txt": "Receipts from the garden centre.",
}


def test_add_a_folder_search_it_and_see_a_new_file_appear(launch, tmp_path, qtmodeltester):
    papers = tmp_path / "papers"
    write_files(papers, FILES)
    user = launch()
    qtmodeltester.check(user.view.rows)
    assert "deskfind" in user.frame.windowTitle()
    assert user.field.hasFocus()
    user.click("Add a folder")
    user.pick(papers)
    QTest.keyClicks(user.field, "invoice")
    until(lambda: user.names() == ["a.txt", "b.txt"])
    user.click_row(user.view, 0)

    said = user.view.rows.index(0).data(Qt.ItemDataRole.AccessibleTextRole)
    assert said == f"a.txt, papers, Today, {FILES['a.txt']}"
    hit = user.window.results.hits()[0]
    text, marks = snippet_line(hit, hit.snippets[0])
    assert [text[start:end] for start, end, _ in marks] == ["invoice", "invoice"]
    user.click("Why this result")
    why = texts(user.window.detail.pages["why"].list)
    assert why[0].startswith("1st of 2, mostly because “invoice”")
    assert f"Score: {hit.score:.2f}" in why or f"Score: {hit.score:.3f}" in why

    (papers / "new.txt").write_text("invoice invoice invoice")
    until(lambda: "new.txt" in user.names())
    assert user.selected() == ["a.txt"]
    until(lambda: user.window.status.text.text() == "5 files indexed")


def test_the_reading_hints_and_prefixes(show):
    user = show(FILES)
    reading = user.window.query.reading
    assert user.search("invo") == ["a.txt", "b.txt"]
    assert reading.text() == "Read as: “invo…”"
    assert user.search("invoice -garden") == ["a.txt"]
    assert reading.text() == "Read as: “invoice” and not “garden”"
    assert user.search("invoice size:big") == ["a.txt", "b.txt"]
    assert "size:>2mb" in reading.text()


def test_operators_are_coloured_after_wide_characters_too(show):
    user = show(FILES)

    def accented(query):
        user.search(query)
        user.view.setFocus()
        image, accent = user.field.grab().toImage(), theme.current().accent
        pixels = ((x, y) for x in range(36, 400) for y in range(6, image.height() - 6))
        return [x for x, y in pixels if image.pixelColor(x, y).name() == accent]

    assert not accented("aa or bb")
    before = user.field.fontMetrics().horizontalAdvance("𝐀𝐀𝐀 ") + 36
    assert min(accented("𝐀𝐀𝐀 NEAR bb")) >= before
    assert user.field.text() == "𝐀𝐀𝐀 NEAR bb"


def test_no_hits_names_the_word_and_offers_a_spelling_and_partial_matches(show):
    user = show(FILES)
    pane = user.window.results
    assert user.search("overdeu invoice ") == ["a.txt", "b.txt"]
    assert pane.count.text() == "0 files"
    assert pane.partial.text() == "With some of your words: 2 files"
    assert pane.no_hits.body.text() == "No file matches “overdeu”."
    user.click("Search for overdue invoice ")
    assert user.names() == ["a.txt"]
    assert not (pane.no_hits.isVisible() or pane.partial.isVisible())


def test_a_query_past_the_limits_is_refused_and_the_window_goes_on(show):
    user = show(FILES)
    assert user.search("a " * 6000) == []
    assert "10,000" in user.window.results.no_hits.body.text()
    user.click("Clear the search")
    assert len(user.names()) == 4


def test_a_folder_whose_name_matches_is_offered(show):
    user = show(FILES)
    user.search("tax")
    user.click("Search within files/Taxes")
    assert user.field.text() == ""
    assert user.search("garden") == ["d.txt"]


def test_folders_of_one_name_are_told_apart(show):
    user = show({"2023/x/tax/a.txt": "", "2024/x/tax/b.txt": "", "home/tax/c.txt": ""})
    user.search("tax")
    offers = user.window.query.findChildren(QPushButton)
    labels = {
        offer.text() for offer in offers if offer.accessibleName().startswith("Search within")
    }
    assert labels == {"2023/…/tax", "2024/…/tax", "home/tax"}


def test_the_form_writes_a_query(show):
    user = show(FILES)
    user.press("Ctrl+G")
    user.control("Any of these words").setText("invoice, minutes")
    user.control("None of these words").setText("garden")
    user.click("Search", user.dialog())
    assert user.field.text() == "(invoice OR minutes) -garden "
    assert sorted(user.names()) == ["a.txt", "c.txt"]


@pytest.mark.parametrize(
    ("fields", "query"),
    [
        (("tax OR -x", "", "", "", ""), 'tax "OR" "-x"'),
        (("", "", 'say "hi"  there', "", ""), '"say hi there"'),
        (("a", "b", "", '"old draft" c', ""), 'a b NOT "old draft" -c'),
        (("", "", "", "", "rent lease"), "rent NEAR/5 lease"),
        (("", "", "", "", "a b c"), '"a b c"~5'),
    ],
)
def test_nothing_in_the_form_acts_as_an_operator(fields, query):
    assert compose(*fields, 5) == query
    assert not parse(query).hints


def test_history_holds_the_searches_that_led_somewhere(show):
    user = show(FILES)
    user.search("minutes")
    user.search("invoice && garden")
    user.press("Return", "Esc", "Ctrl+R")
    assert [action.text() for action in user.menu().actions()][:-2] == ["invoice &&&& garden"]
    user.choose("invoice &&&& garden")
    assert user.names() == ["b.txt"]
    user.click("History")
    user.choose("Clear history")
    assert user.library.searches.history() == []


def test_help_is_the_query_language_page(show):
    user = show(FILES)
    user.press("F1")
    text = user.window.dialogs.help.page.toPlainText()
    assert "NEAR/" in text
    assert "Shift+F3" in text
