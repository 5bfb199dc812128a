"""Shows why a file scores as it does, or why it is not found."""

from typing import TYPE_CHECKING

from deskfind.cli.terminal import BOLD, DIM, MATCH, say
from deskfind.search import telling
from deskfind.search.records import Clause, Hit

if TYPE_CHECKING:
    from deskfind.library.diagnosis import Diagnosis

_BAR = 16
_REMEDIES = {
    "add folder": "To add its folder, run: deskfind index FOLDER",
    "edit exclusions": "To take it in, run: deskfind index --unexclude PATTERN "
    "(or for a built-in rule, --exclude '!PATTERN')",
    "update": "To read it now, run: deskfind index",
    "retry": "To try it again, run: deskfind index --retry",
}


def show(hit: Hit, clauses: Clause | None, scale: float) -> None:
    """A bar for each part, full at `scale` points, and then the clauses of the query."""
    for part in hit.explanation.parts:
        bar = "█" * round(_BAR * abs(part.value) / scale) if scale else ""
        say(f"    {part.value:8.3f}  ", (f"{bar[:_BAR]:{_BAR}}", MATCH), "  ", (part.label, BOLD))
        factors = [
            f"{name} {value:.3g}" + (counts and f" ({counts})")
            for name, value, counts in telling.factors(part)
        ]
        for line in filter(None, (" × ".join(factors), telling.formula(part))):
            say(" " * 14, (line, DIM))
    if hit.explanation.parts:
        say(f"    {hit.score:8.3f}  points")
    if clauses:
        _show_clause(clauses, 1)


def show_diagnosis(diagnosis: "Diagnosis") -> None:
    """The sentence, then the breakdown of a hit, or else what would let the file be found."""
    say("    ", diagnosis.message)
    if diagnosis.hit:
        show(diagnosis.hit, diagnosis.clauses, diagnosis.hit.score)
    elif diagnosis.clauses:
        _show_clause(diagnosis.clauses, 1)
    if remedy := _REMEDIES.get(diagnosis.remedy):
        say("    ", remedy)


def _show_clause(clause: Clause, depth: int) -> None:
    say("    " * depth, clause.text, (": met" if clause.met else ": not met", DIM))
    for child in clause.children:
        _show_clause(child, depth + 1)
