"""Comparing the models by the user's own grades."""

import pytest

from deskfind.evaluation.own_grades import compare_models
from tests.cli.program import answer, run


@pytest.fixture
def graded(indexed, folder):
    library = indexed({"a.txt": "lease lease", "lease.txt": "terms", "z.txt": "parking rules"})
    for query, name, grade in [
        ("lease", "lease.txt", 3),
        ("lease", "a.txt", 0),
        ("lease", "deleted.txt", 3),
        ("parking fees", "z.txt", 2),
        ("terms", "a.txt", 0),
    ]:
        library.grades.set(query, str(folder / name), (), grade)
    return library


def test_each_model_has_its_figures_wins_and_losses(graded):
    comparison = compare_models(graded)
    models = {scores.model: scores for scores in comparison.models}
    lease, parking = comparison.queries
    assert (lease.ndcg["standard"], lease.ndcg["bm25"]) == pytest.approx((1, 0.6309), abs=1e-4)
    assert set(parking.ndcg.values()) == {1}
    assert (models["standard"].wins, models["standard"].losses) == (("lease",), ())
    assert (models["bm25"].wins, models["bm25"].losses) == ((), ("lease",))
    assert (models["bm25"].metrics.mrr, models["bm25"].metrics.hole_rate) == (0.75, 0)


def test_the_command_prints_the_same(graded):
    assert [q["ndcg"] for q in answer("eval")["queries"]] == [
        query.ndcg for query in compare_models(graded).queries
    ]
    assert run("eval")[0].splitlines()[-2].split()[:3] == ["lease", "1.000*", "0.631"]


def test_with_no_grades_there_is_nothing_to_compare(library):
    assert compare_models(library).models == ()
    assert "Grade some results" in run("eval")[1]
