"""Small folders and the queries that must find them. The cases are model-written."""

import json
from pathlib import Path

import pytest

from tests.support import found, marked

CASES = json.loads(Path(__file__).with_name("matching.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(indexed, case):
    library = indexed(case["files"])
    for expected in case["queries"]:
        query = expected["query"]
        names = found(library, query)
        assert sorted(names) == sorted(expected["finds"]), query
        if "first" in expected:
            assert names[0] == expected["first"], query
        if "marks" in expected:
            assert marked(library.search(query).hits[0]) == expected["marks"], query
