"""An argument parser that raises its errors, and lets a query start with a dash."""

import argparse
from typing import Any, NoReturn

from deskfind.errors import DeskfindError


class Parser(argparse.ArgumentParser):
    """The parser of one command."""

    def __init__(self, prog: str, description: str, examples: list[str]) -> None:
        self._query_start: int | None = None
        self._takes_value: dict[str, bool] = {}
        super().__init__(
            prog,
            description=description,
            epilog="\n  ".join(["examples:", *examples]),
            # With a width, argparse need not import shutil to ask for the terminal's.
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, 2, 28, 80),
            allow_abbrev=False,
        )

    def add_argument(self, *names: Any, **how: Any) -> argparse.Action:
        action = super().add_argument(*names, **how)
        self._takes_value.update(dict.fromkeys(action.option_strings, action.nargs != 0))
        return action

    def add_query(self, help: str, *, after: int = 0) -> None:
        """Takes all but the first `after` arguments as a query, whatever they start with."""
        self._query_start = after
        self.add_argument("query", nargs="*", metavar="QUERY", help=help)

    def error(self, message: str) -> NoReturn:
        raise DeskfindError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")

    def read(self, arguments: list[str]) -> argparse.Namespace:
        """Options may come before, between and after the other arguments."""
        options: list[str] = []
        others: list[str] = []
        waiting = iter(arguments)
        for argument in waiting:
            name = argument.partition("=")[0]
            if argument == "--":
                others += waiting
            elif self._takes_value.get(argument):
                value = next(waiting, None)
                options.append(argument if value is None else f"{argument}={value}")
            elif name in self._takes_value or self._is_cluster(argument):
                options.append(argument)
            elif self._is_text(argument, others):
                others.append(argument)
            else:
                advice = "" if self._query_start is None else " (to search for it, put -- first)"
                self.error(f"there is no option {name}{advice}")
        return self.parse_args([*options, "--", *others] if others else options)

    def _is_cluster(self, argument: str) -> bool:
        letters = argument[1:] if argument.startswith("-") else ""
        is_flag = (self._takes_value.get(f"-{letter}") is False for letter in letters)
        return bool(letters) and all(is_flag) and len(set(letters) - {"h"}) == len(letters)

    def _is_text(self, argument: str, earlier: list[str]) -> bool:
        """A `--word` may open a query. Further on it is more likely a mistyped option."""
        if self._query_start is None:
            return not argument.startswith("-")
        opens_query = len(earlier) <= self._query_start
        return opens_query or not argument.startswith("--") or " " in argument
