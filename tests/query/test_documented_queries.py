"""Every example in the help page parses without a hint."""

import re
from pathlib import Path

from deskfind.query.parser import parse
from deskfind.query.tree import NOTHING

PAGE = Path(__file__).parents[2] / "docs" / "query-language.md"


def test_examples_parse_cleanly():
    examples = re.findall(r"^\| `([^`]+)` \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)

    assert len(examples) > 30
    for example in examples:
        query = parse(example)
        assert (query.hints, query.root == NOTHING) == ((), False), example
