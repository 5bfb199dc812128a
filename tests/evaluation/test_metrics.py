"""The measures, on the worked examples and against ir-measures."""

import random

import pytest

from deskfind.evaluation.metrics import Metrics, dcg, mean, measure

RANKED, JUDGED = [0, 3, 2, 0, 3, 0, 0, 1, 0, 0], [3, 3, 2, 1, 1, 1]


def test_the_worked_example():
    metrics = measure(RANKED, JUDGED, 10, "exponential")
    figures = metrics.precision, metrics.recall, metrics.mrr, metrics.map, metrics.ndcg
    assert figures == pytest.approx((0.4, 0.6667, 0.5, 0.3778, 0.6345), abs=5e-5)
    assert measure(RANKED, JUDGED, 5).precision == 0.6
    gains = dcg(RANKED, "exponential"), dcg(JUDGED, "exponential")
    assert gains == pytest.approx((8.9399, 14.0902), abs=5e-5)


def test_the_worked_example_of_sets():
    metrics = measure([1, 1, None], [1, 1, 1], 3)
    assert (metrics.precision, metrics.recall, metrics.f1) == pytest.approx([0.667] * 3, abs=5e-4)


def test_a_hole_has_no_judgement_at_all():
    assert measure([None, 0, 1, None, None], [0, 1], 4).hole_rate == 0.5


def test_a_query_with_no_hits_counts_as_zero():
    assert measure([], [1], 10) == Metrics()
    assert mean([measure([], [1], 1), measure([1], [1], 1)]).ndcg == 0.5


@pytest.mark.parametrize("k", [1, 5, 20])
def test_random_rankings_agree_with_ir_measures(k):
    ir = pytest.importorskip("ir_measures")
    chance, docs = random.Random(k), [f"d{number}" for number in range(40)]
    qrels, runs = {}, {}
    for query in map(str, range(100)):
        qrels[query] = {d: chance.randint(0, 3) for d in chance.sample(docs, chance.randint(1, 15))}
        runs[query] = {d: -i for i, d in enumerate(chance.sample(docs, chance.randint(1, 40)))}
    ours = {
        ir.nDCG @ k: ("ndcg", "linear"),
        ir.nDCG(gains={0: 0, 1: 1, 2: 3, 3: 7}) @ k: ("ndcg", "exponential"),
        ir.P @ k: ("precision", "linear"),
        ir.R @ k: ("recall", "linear"),
        ir.RR: ("mrr", "linear"),
        ir.AP: ("map", "linear"),
    }
    for theirs, (name, gain) in ours.items():
        expected = {m.query_id: m.value for m in ir.iter_calc([theirs], qrels, runs)}
        for query, grades in qrels.items():
            metrics = measure([grades.get(d) for d in runs[query]], grades.values(), k, gain)
            assert getattr(metrics, name) == pytest.approx(expected[query])
