"""The command `eval`."""

import json
from argparse import Namespace
from pathlib import Path

from deskfind.cli import progress
from deskfind.cli.downloads import announce_reranker, enable_meaning
from deskfind.cli.terminal import BOLD, counted, note, say, size, table
from deskfind.errors import DeskfindError
from deskfind.evaluation.collection import Collection
from deskfind.evaluation.comparison import RERANKED, Comparison, Trial, usual_models
from deskfind.evaluation.experiment import staged
from deskfind.evaluation.own_grades import compare_models
from deskfind.library.export import plain_data
from deskfind.library.library import Library
from deskfind.storage.settings import Settings

_GAINS = {"linear": "the grade", "exponential": "2^grade − 1"}


def evaluate(library: Library, chosen: Namespace) -> int:
    """Scores the models on a collection, or else on the user's own grades."""
    trial = Trial(_models(library.settings, chosen), chosen.k, chosen.gain)
    if RERANKED in trial.models:
        announce_reranker(library)
    if chosen.collection is not None:
        comparison = _on_collection(library.settings, trial, chosen)
    elif chosen.runs or chosen.split:
        raise DeskfindError("--runs and --split need a collection.")
    else:
        comparison = compare_models(library, trial)

    if chosen.json:
        print(json.dumps(plain_data(comparison)))
    elif comparison.queries:
        _show(comparison)
        if chosen.collection is None:
            _show_outcomes(comparison)
    if not comparison.queries:
        note("No file is graded as relevant yet. Grade some results in the window first.")
    return 0


def _models(settings: Settings, chosen: Namespace) -> tuple[str, ...]:
    if chosen.model:
        return (*dict.fromkeys(chosen.model), *[RERANKED] * bool(chosen.rerank))
    meaning = settings.meaning or bool(chosen.rerank) if chosen.meaning is None else chosen.meaning
    rerank = meaning and settings.rerank if chosen.rerank is None else chosen.rerank
    return usual_models(meaning=meaning, rerank=rerank)


def _on_collection(settings: Settings, trial: Trial, chosen: Namespace) -> Comparison:
    collection = Collection(chosen.collection, chosen.split)
    runs = Path(chosen.runs).expanduser() if chosen.runs else None
    if runs:
        runs.mkdir(parents=True, exist_ok=True)
    with progress.unwinding_on_sigterm(), staged(collection, settings) as experiment:
        if trial.needs_meaning:
            enable_meaning(experiment.library, None)
        with progress.bar() as show:
            experiment.library.update(progress.Reporter(show))
            return experiment.compare(trial, runs, lambda *count: show("Searching", *count))


def _show(comparison: Comparison) -> None:
    k = comparison.k
    say(
        f"{counted(len(comparison.queries), 'query', 'queries')}, "
        f"{counted(comparison.documents, 'document')}, index {size(comparison.index_size)}. "
        f"nDCG uses {comparison.gain} gain ({_GAINS[comparison.gain]})."
    )
    measures = (f"nDCG@{k}", f"P@{k}", f"Recall@{k}", f"F1@{k}", "MRR", "MAP", f"Holes@{k}")
    rows = [["model", *measures, "ms/query", "wins", "losses"]]
    for scores in comparison.models:
        figures = (f"{value:.4f}" for value in plain_data(scores.metrics).values())
        outcomes = str(len(scores.wins)), str(len(scores.losses))
        rows.append([scores.model, *figures, f"{scores.query_ms:.1f}", *outcomes])
    table(rows)


def _show_outcomes(comparison: Comparison) -> None:
    say()
    say((f"nDCG@{comparison.k} by query. A model wins where it has a *.", BOLD))
    rows = [["query", *(f"{scores.model} " for scores in comparison.models)]]
    for query in comparison.queries:
        cells = (
            f"{query.ndcg[scores.model]:.3f}{'*' if query.query in scores.wins else ' '}"
            for scores in comparison.models
        )
        rows.append([query.query, *cells])
    table(rows)
