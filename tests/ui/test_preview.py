"""The preview of text, PDF pages and pictures."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from deskfind.errors import DeskfindError
from deskfind.ui.preview.drawing import Draw
from deskfind.ui.preview.helper import Helper
from tests.extract.samples import make_pdf, make_picture, make_zip
from tests.ui.driver import until

PDF = make_pdf(["Opening words", "Nothing here\nA walrus sleeps", "The walrus wakes"])


def highlighted(text_view):
    """Each highlight in sight, with whether it is the current one."""
    return [
        (s.cursor.selectedText(), s.format.fontUnderline()) for s in text_view.extraSelections()
    ]


def test_matches_are_walked_and_markup_stays_text(show):
    text = "😀 <img src='x.png'> walrus\n😀 more walruses\nlast Walrus"
    user = show({"a.txt": text})
    user.search("walrus")
    page = user.page("preview")
    assert page.text.toPlainText().strip() == text
    assert page.position.text() == "1 of 3"
    assert highlighted(page.text) == [("walrus", True), ("walruses", False), ("Walrus", False)]
    user.press("F3")
    assert page.position.text() == "2 of 3"
    assert [is_current for _, is_current in highlighted(page.text)] == [False, True, False]
    user.press("Shift+F3")
    user.click("Previous match")
    assert page.position.text() == "3 of 3"


def test_a_long_file_opens_at_its_match_and_loads_more_as_it_scrolls(show):
    lines = [f"line {number} of the log" for number in range(100_000)]
    lines[60_000] = "the walrus is here"
    user = show({"big.log": "\n".join(lines)})
    user.search("walrus")
    text = user.page("preview").text
    assert highlighted(text) == [("walrus", True)]
    before = text.toPlainText()
    assert len(before) < 100_000
    text.verticalScrollBar().setValue(0)
    top = text.firstVisibleBlock().text()
    user.settle()
    after = text.toPlainText()
    assert after.endswith(before)
    assert len(after) > len(before)
    assert after in "\n".join(lines)
    assert text.firstVisibleBlock().text() == top
    text.setFocus()
    user.press("Ctrl+End")
    assert text.toPlainText().strip().endswith(lines[-1])


@pytest.mark.parametrize("files", [{"a.pdf": PDF}, {"a.zip": make_zip({"a.pdf": PDF})}])
def test_a_pdf_shows_its_pages_with_the_matches_on_them(show, files):
    user = show(files)
    user.search("walrus")
    page = user.page("preview")
    assert page.views.currentWidget() is page.pages
    image, (box,) = page.pages.drawn[2]
    xs = range(int(box.left * image.width()), int((box.left + box.width) * image.width()))
    y = int((box.top + box.height / 2) * image.height())
    assert min(image.pixelColor(x, y).lightness() for x in xs) < 128
    assert box.width < 0.2
    assert page.position.text().startswith("1 of 2")
    user.press("F3")
    assert page.position.text() == "2 of 2  ·  page 3 of 3"
    user.search("wakes")
    assert [len(boxes) for _, boxes in page.pages.drawn.values() if boxes] == [1]
    user.search("walrus")
    user.press("F3")
    user.click("Zoom in")
    assert page.pages.drawn[3][0].width() > image.width()
    user.click("Show as text")
    assert "— Page 3 —\nThe walrus wakes" in page.text.toPlainText()
    assert ("walrus", True) in highlighted(page.text)


def test_a_picture_is_shown_and_a_broken_one_says_so(show):
    user = show({"sign.png": make_picture("Hello"), "torn.png": b"not a picture at all\0"})
    user.search("sign")
    page = user.page("preview")
    picture = page.pages.drawn[1][0]
    assert picture.width() / picture.height() == pytest.approx(700 / 120, rel=0.02)
    assert page.notice.text() == "Only the name matched."
    user.search("torn")
    assert page.views.currentWidget() is page.message
    assert "It cannot be drawn." in page.notice.text()


def test_a_changed_file_shows_the_indexed_text_and_says_so(show, folder):
    user = show({"a.pdf": PDF, "b.txt": "other"})
    user.search("other")
    until(lambda: user.window.indexing.status)
    user.window.indexing.stop()
    user.library.close()
    (folder / "a.pdf").write_bytes(make_pdf(["Another text"]))
    user.search("walrus")
    page = user.page("preview")
    assert "has changed" in page.notice.text()
    assert "A walrus sleeps" in page.text.toPlainText()


def test_an_offline_file_is_marked_and_still_previewed(launch, indexed, folder):
    library = indexed({"a.pdf": PDF})
    folder.rename(folder.with_name("unplugged"))
    library.update()
    user = launch()
    user.search("walrus")
    page = user.page("preview")
    assert "offline" in page.notice.text()
    assert "A walrus sleeps" in page.text.toPlainText()
    until(lambda: "files is offline" in user.window.status.text.text())
    user.press("Return")
    assert user.error() == "a.pdf is offline. Connect its drive to open it."


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_the_drawing_process_may_hang_or_crash(qapp, tmp_path):
    os.mkfifo(tmp_path / "stuck.pdf")
    (tmp_path / "good.pdf").write_bytes(PDF)
    good, helper = Draw(str(tmp_path / "good.pdf"), (), 200, 1), Helper(patience=1.5)
    with pytest.raises(DeskfindError, match="too long"):
        helper.ask(Draw(str(tmp_path / "stuck.pdf"), (), 200, 1))
    before = set(psutil.Process().children())
    assert helper.ask(good).width == 200
    (child,) = set(psutil.Process().children()) - before
    child.send_signal(signal.SIGKILL)
    until(lambda: child.status() == psutil.STATUS_ZOMBIE)
    assert helper.ask(good).width == 200
    helper.close()
    assert set(psutil.Process().children()) <= before


def test_each_part_loads_without_what_belongs_to_another():
    for module, unwanted in (
        ("deskfind.ui.preview.drawing", "PySide6"),
        ("deskfind.ui.workspace, deskfind.ui.preview.pane", "pypdfium2"),
        ("deskfind.ui.window", "numpy"),
    ):
        code = f"import sys, {module}; sys.exit({unwanted!r} in sys.modules)"
        assert subprocess.run([sys.executable, "-c", code]).returncode == 0
