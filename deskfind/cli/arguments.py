"""The commands, their options and their help."""

from argparse import BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import NamedTuple

from deskfind import __version__
from deskfind.cli.parsing import Parser
from deskfind.search.options import MATCHES, SORTS
from deskfind.storage.settings import MODELS, OCR_MODES

DEFAULT_LIMIT = 20


def _index(parser: Parser) -> None:
    add = parser.add_argument
    add("folders", nargs="*", metavar="FOLDER", help="a folder to add")
    add("--retry", action="store_true", help="read the files that had problems again")
    add("--rebuild", action="store_true", help="read every file again")
    for name, does in (
        ("--exclude", "leave out what this gitignore pattern matches"),
        ("--unexclude", "remove an exclusion that `deskfind status` lists"),
    ):
        add(name, action="append", default=[], metavar="PATTERN", help=does)
    add("--ocr", choices=OCR_MODES, help="read the text in scans, or in pictures too")
    add("--languages", metavar="A,B", help="whose word forms match, as english,german")
    add("--meaning", action=BooleanOptionalAction, help="search by meaning too")
    add("--meaning-model", metavar="NAME_OR_FOLDER", help="the model for meaning search")


def _ranking(parser: Parser) -> None:
    add = parser.add_argument
    add("--model", choices=MODELS, metavar="MODEL", help=", ".join(MODELS))
    add("--match", choices=MATCHES, help="how many of the plain words a file needs (all)")
    add("--k1", type=float, help="how much repeating a word counts (1.2)")
    add("--b", type=float, help="how much a file's length counts, 0 to 1 (0.75)")
    add("--sort", choices=SORTS, metavar="ORDER", help=", ".join(SORTS))
    add("--rerank", action=BooleanOptionalAction, help="rescore the top hits with a cross-encoder")
    add("--without", action="append", metavar="WORD", help="drop a synonym or a word of --like")
    add("--like", metavar="PATH", help="find files like this one")
    add("--json", action="store_true", help="print the whole answer as JSON")


def _search(parser: Parser) -> None:
    add = parser.add_argument
    parser.add_query("words, phrases, operators and filters")
    add("--limit", type=int, metavar="N", help=f"show the first N hits; 0 is all ({DEFAULT_LIMIT})")
    add("--explain", action="store_true", help="break each score down")
    add("--passages", action="store_true", help="give whole passages instead of files")
    _ranking(parser)
    add("--csv", action="store_true", help="print a row for each hit")
    add("-l", dest="lines", action="store_true", help="print only paths, one on each line")
    add("-0", dest="zeros", action="store_true", help="print only paths, each ended by NUL")


def _why(parser: Parser) -> None:
    parser.add_argument("path", metavar="PATH", help="the file to ask about")
    parser.add_query("without one, says whether the file is indexed", after=1)
    _ranking(parser)


def _status(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole answer as JSON")


def _forget(parser: Parser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="an indexed folder, or one inside it")


def _check(parser: Parser) -> None:
    parser.add_argument("--repair", action="store_true", help="rebuild what is damaged")


def _eval(parser: Parser) -> None:
    add = parser.add_argument
    add("collection", nargs="?", metavar="COLLECTION", help="a BEIR folder; else your own grades")
    add("--model", action="append", choices=MODELS, metavar="MODEL", help="score only these")
    add("-k", type=int, default=10, help="how many of the first hits count (10)")
    add("--gain", choices=("linear", "exponential"), default="linear", help="nDCG's (linear)")
    add("--meaning", action=BooleanOptionalAction, help="score meaning and hybrid too")
    add("--rerank", action=BooleanOptionalAction, help="score the reranked hits too")
    add("--split", metavar="NAME", help="the file in the collection's qrels folder (test)")
    add("--runs", metavar="FOLDER", help="write a TREC run file for each model there")
    add("--json", action="store_true", help="print the whole answer as JSON")


class _Command(NamedTuple):
    handler: tuple[str, str]
    """A module of this package and its function."""
    define: Callable[[Parser], None]
    does: str
    examples: tuple[str, ...]


_COMMANDS = {
    "index": _Command(
        ("indexing", "index"),
        _index,
        "Add folders and bring the index up to date. Settings are remembered.",
        ("~/Documents ~/Mail", "--exclude '*.log' --ocr all", "--meaning"),
    ),
    "watch": _Command(
        ("indexing", "watch"),
        lambda parser: None,
        "Keep the index current, without a window, until stopped.",
        ("",),
    ),
    "search": _Command(
        ("searching", "search"),
        _search,
        "Find files. Exits with 0 for hits, 1 for none and 2 for an error.",
        ("lease -draft ext:pdf", "'\"notice period\" date:2024' --explain", "tax --limit 0 -0"),
    ),
    "why": _Command(
        ("searching", "why"),
        _why,
        "Break a file's score down, or say why the file is not found.",
        ("~/Documents/lease.pdf", "~/Documents/lease.pdf notice period"),
    ),
    "status": _Command(
        ("status", "status"),
        _status,
        "Show folders, exclusions, counts, and the files with problems.",
        ("", "--json"),
    ),
    "forget": _Command(
        ("indexing", "forget"),
        _forget,
        "Stop indexing a folder, and erase its text and names from the index.",
        ("~/Mail",),
    ),
    "check": _Command(
        ("indexing", "check"),
        _check,
        "Verify the index. Exits with 0 if it is sound and 1 if it is damaged.",
        ("", "--repair"),
    ),
    "eval": _Command(
        ("evaluating", "evaluate"),
        _eval,
        "Score the ranking models against relevance judgements.",
        ("", "collections/cranfield --runs runs", "collections/cisi --model bm25 -k 20 --json"),
    ),
}


def parse(arguments: list[str]) -> Namespace:
    """The chosen command's arguments, with its `handler`."""
    name = arguments[0] if arguments else ""
    if name not in _COMMANDS:
        _overview().parse_args(arguments[:1])
    command = _COMMANDS[name]
    parser = Parser(f"deskfind {name}", command.does, _examples(name, command.examples))
    command.define(parser)
    parser.set_defaults(handler=command.handler)
    return parser.read(arguments[1:])


def _overview() -> Parser:
    """A parser that only prints help, the version or an error."""
    lines = [
        "Search your files. With no command, deskfind opens its window.",
        "\ncommands:",
        *(f"  {name:8}{command.does}" for name, command in _COMMANDS.items()),
        "\nDESKFIND_HOME names a folder for the settings and the index.",
    ]
    examples = [_examples(name, command.examples[:1])[0] for name, command in _COMMANDS.items()]
    parser = Parser("deskfind", "\n".join(lines), examples)
    parser.add_argument("--version", action="version", version=f"deskfind {__version__}")
    parser.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help="each has its --help")
    return parser


def _examples(name: str, examples: tuple[str, ...]) -> list[str]:
    return [f"deskfind {name} {example}".rstrip() for example in examples]
