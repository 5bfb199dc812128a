"""Gives the words and phrases of a query their tokens, by the analysis that indexed the files."""

import re
from collections.abc import Sequence

from deskfind.query.tree import is_pattern
from deskfind.text.analysis import Token, tokens_of

# Two letters that no language uses carry the wildcards through the analysis.
_ANY_RUN, _ANY_ONE = "\ua7fb", "\ua7fc"
_ADDRESS = re.compile(r"(?<!\S)(?:\S*://\S*|www\.\S*|[^\s?]*\?[^\s=]*=\S*)")
_FINAL_QUESTION = re.compile(r"\?+(?![\w?*])|(?<![\w*?.\-/@])(?<=\S)\?")
_LONE_STARS = re.compile(r"(?<!\S)\*+(?!\S)")


def query_tokens(texts: Sequence[str]) -> list[tuple[Token, ...]]:
    """The tokens of each text, with the wildcards that are meant as wildcards kept."""
    marked = [_mark_wildcards(text) if "*" in text or "?" in text else text for text in texts]
    return [
        tokens if text is original else _restore_wildcards(tokens)
        for tokens, text, original in zip(tokens_of(marked), marked, texts, strict=True)
    ]


def _mark_wildcards(text: str) -> str:
    text = _ADDRESS.sub(lambda address: re.sub(r"[*?]", "=", address[0]), text)
    text = _LONE_STARS.sub(" ", _FINAL_QUESTION.sub("=", text))
    return re.sub(r"\*+", _ANY_RUN, text).replace("?", _ANY_ONE)


def _restore_wildcards(marked: tuple[Token, ...]) -> tuple[Token, ...]:
    tokens = [
        Token(word.replace(_ANY_RUN.encode(), b"*").replace(_ANY_ONE.encode(), b"?"), at, span)
        for word, at, span in marked
    ]
    # A star with a part to itself at either end, as in `*.pdf`, asks for nothing more.
    solid = [token.position for token in tokens if token.span == 1 and token.word != b"*"]
    if not solid:
        return ()
    return tuple(
        token._replace(position=token.position - solid[0])
        for token in tokens
        if solid[0] <= token.position and token.position + token.span - 1 <= solid[-1]
        if token.span == 1 or not is_pattern(token.word) or re.search(rb"[^\d*?]", token.word)
    )
