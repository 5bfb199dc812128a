"""The files that hold the user's own choices."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskfind.errors import NewerFormatError, SettingsError
from deskfind.library.folders import mentioning
from deskfind.storage.grades import Grade, Grades
from deskfind.storage.searches import HISTORY_LENGTH, SavedSearch, Searches
from deskfind.storage.settings import SettingsFile


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.json"


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"folders": [',
        b"[]",
        b"\xff\xfe\xfd",
        b'{"version": "one"}',
        b'{"folders": "/a"}',
        b'{"folders": [true]}',
        b'{"folders": ["relative"]}',
        b'{"ocr": "some"}',
        b'{"meaning": 1}',
    ],
)
def test_broken_settings_are_reported_and_kept(path, content):
    path.write_bytes(content)
    for attempt in (SettingsFile(path).read, lambda: SettingsFile(path).change(lambda _: {})):
        with pytest.raises(SettingsError, match=r"mine\.json cannot be read"):
            attempt()
    assert path.read_bytes() == content


def test_settings_that_cannot_be_opened_are_reported(path):
    path.mkdir()
    with pytest.raises(SettingsError, match="cannot be read"):
        SettingsFile(path).read()


def test_a_folder_typed_by_hand_is_understood(path):
    path.write_text(json.dumps({"folders": ["~/Documents/"]}))
    assert SettingsFile(path).read().folders == (os.path.expanduser(f"~{os.sep}Documents"),)


def test_unknown_keys_survive_a_change_and_bad_values_change_nothing(path):
    path.write_text('{"colour": "red"}')
    SettingsFile(path).change(lambda _: {"ocr": "all"})
    with pytest.raises(SettingsError, match="ocr must be among"):
        SettingsFile(path).change(lambda _: {"ocr": "some"})
    assert json.loads(path.read_text()).items() >= {"colour": "red", "ocr": "all"}.items()


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ('{"version": 99}', NewerFormatError),
        ('{"history": 1, "grades": 1, "ocr": 1}', SettingsError),
    ],
)
def test_no_file_is_overwritten_unread(path, content, error):
    path.write_text(content)
    for attempt in (
        lambda: SettingsFile(path).change(lambda _: {"tray": True}),
        lambda: Searches(path).remember("tax"),
        lambda: Grades(path).set("tax", "/a", (), 1),
    ):
        with pytest.raises(error):
            attempt()
    assert path.read_text() == content


def test_changes_at_the_same_time_are_all_kept(path):
    def exclude(pattern):
        SettingsFile(path).change(lambda old: {"exclusions": (*old.exclusions, pattern)})

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(exclude, "abcdefgh"))
    assert sorted(SettingsFile(path).read().exclusions) == list("abcdefgh")


def test_history_is_bounded_and_newest_first(path):
    path.write_text(json.dumps({"history": list(map(str, range(HISTORY_LENGTH)))}))
    for query in ("new", "5"):
        Searches(path).remember(query)
    history = Searches(path).history()
    assert (history[:3], len(history)) == (["5", "new", "0"], HISTORY_LENGTH)


def test_saved_searches_and_grades_replace_their_namesakes(path):
    searches, grades = Searches(path), Grades(path)
    for value in (1, 2):
        searches.save(SavedSearch("tax", f"tax {value}", (("type", "pdf"),)))
        grades.set(" tax  return", "/caf\udce9", ("a.txt",), value)
    assert searches.saved() == [SavedSearch("tax", "tax 2", (("type", "pdf"),))]
    assert grades.all() == [Grade("tax return", "/caf\udce9", ("a.txt",), 2)]


def test_a_forgotten_folder_is_known_however_it_was_written(path):
    searches, full = Searches(path), os.path.realpath(os.path.expanduser("~/Private"))
    for query in (f'folder:"{full}"', "folder:~/Private/2024 tax", "folder:~/Privateer"):
        searches.remember(query)
    searches.erase(mentioning(full))
    assert searches.history() == ["folder:~/Privateer"]
