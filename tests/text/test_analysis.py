"""The analysis gives the same tokens whichever way it is asked."""

import unicodedata
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from deskfind.text.analysis import analyse, tokens_of
from deskfind.text.splitting import split

ALPHABET = "aabcXYZ019 \n_-.'/+#,éÉßйё\u0301\u00ad目。かが한ข้²ﬁ’😀"
TEXTS = st.one_of(st.text(ALPHABET, max_size=200), st.text(st.characters(codec="utf-8")))
seeded = settings(max_examples=400, derandomize=True, deadline=None, database=None)


def words(text):
    return [token.word for token in tokens_of([text])[0] if token.span == 1]


@seeded
@given(TEXTS)
def test_indexing_and_queries_see_the_same_tokens(text):
    with mock.patch("deskfind.text.analysis._PIECE", 16):
        bulk = analyse(text.encode())
    count = len(bulk.starts)
    positions = [*range(count), *bulk.joined_positions.tolist()]
    spans = [1] * count + bulk.joined_spans.tolist()
    found = zip(
        (bulk.vocabulary[i] for i in (*bulk.ids, *bulk.joined_ids)), positions, spans, strict=True
    )

    assert sorted(found) == sorted(tokens_of([text])[0])
    assert bulk.vocabulary == sorted(set(bulk.vocabulary))


@seeded
@given(TEXTS)
def test_splitting_from_any_word_on_gives_the_same_words(text):
    """Snippets rely on this, as they start at a stored offset."""
    starts = split(text.encode()).starts.tolist()
    for index, start in enumerate(starts[:12]):
        assert (split(text.encode()[start:]).starts + start).tolist() == starts[index:]


@seeded
@given(st.text("abcXY éÉñйЁёがパ한국ệ", max_size=40))
def test_normal_forms_make_no_difference(text):
    forms = [unicodedata.normalize(form, text) for form in ("NFC", "NFD", "NFKD")]
    assert len({b"".join(words(form)) for form in forms}) == 1


def test_compounds_nest_and_add_no_positions():
    assert tokens_of(["self.maxRetry 9,90 1.2"])[0] == (
        (b"self", 0, 1),
        (b"selfmaxretry", 0, 3),
        (b"max", 1, 1),
        (b"maxretry", 1, 2),
        (b"retry", 2, 1),
        *((digits, 3 + at, 1) for at, digits in enumerate([b"9", b"90", b"1", b"2"])),
    )


def test_long_words_that_differ_in_one_byte_stay_apart():
    for length in (8, 9, 16, 17, 128, 129, 400):
        spellings = ["q" * at + "z" + "q" * (length - at - 1) for at in range(length)]
        assert len(analyse(" ".join(spellings).encode()).vocabulary) == length


def test_versions_and_timestamps_give_up_their_numbers():
    assert words("v1.2.3 lib-V12.0") == b"v 1 2 3 lib v 12 0".split()
    assert words("2024-03-05T10:30") == b"2024 03 05 t 10 30".split()
    assert words("v1 v8. ipv4.2 slot10:30 a1b2") == b"v1 v8 ipv4 2 slot10 30 a1b2".split()


@seeded
@given(st.lists(st.sampled_from(["v", "V", "T", "t", "a", "1", "10", ".", ":", " "])).map("".join))
def test_freed_numbers_split_the_same_from_any_word_on(text):
    starts = split(text.encode()).starts.tolist()
    for index, start in enumerate(starts):
        assert (split(text.encode()[start:]).starts + start).tolist() == starts[index:]


def test_an_okina_is_an_apostrophe():
    assert tokens_of(["Hawaiʻi"]) == tokens_of(["Hawai'i"])
