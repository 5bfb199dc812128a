"""Shows results to a person."""

from deskfind.cli.terminal import BOLD, DIM, MATCH, counted, note, say
from deskfind.search.ranking import Ranking
from deskfind.search.records import Hit, Results, Snippet

_MOST_PARTIAL = 5


def show(results: Results, explained: Ranking | None = None) -> None:
    """Only hits go to the standard output. Given their ranking, each has its breakdown."""
    for place, hit in enumerate(results.hits):
        _show_hit(hit)
        if explained:
            from deskfind.cli import breakdown

            say("    ", explained.summary(hit, place))
            breakdown.show(hit, explained.clauses(hit.key), explained.best_score)
            say()

    count = counted(results.total, "hit") if results.total else "No hits"
    more = f" The first {len(results.hits):,} are shown; --limit 0 shows all."
    note(f"{count} for {results.reading}." + more * (len(results.hits) < results.total))
    for hint in results.hints:
        note(hint.message)
    if results.partial:
        note("These files have only some of the words; --match any lists them:")
        for hit in results.partial[:_MOST_PARTIAL]:
            note(f"    {hit.location}")


def show_json(record: object) -> None:
    """Prints a record as one line of ASCII, under the names that it has in Python."""
    import json

    from deskfind.library.export import plain_data

    print(json.dumps(plain_data(record)))


def _show_hit(hit: Hit) -> None:
    score = f"  {hit.score:.3f}" if hit.explanation.parts else ""
    say((hit.location, BOLD), (score + "  offline" * hit.offline, DIM))
    for snippet in hit.snippets:
        place = snippet.label or (f"p. {snippet.page}" if snippet.page else "")
        say("    ", (place and f"{place}: ", DIM), *_marked(snippet))


def _marked(snippet: Snippet) -> list[tuple[str, str]]:
    pieces, reached = [], 0
    for start, end in snippet.marks:
        pieces += [(snippet.text[reached:start], ""), (snippet.text[start:end], MATCH)]
        reached = end
    return [*pieces, (snippet.text[reached:], "")]
