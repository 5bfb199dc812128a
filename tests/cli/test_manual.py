"""Runs the shell examples of docs/command-line.md, in order, as one user would."""

import doctest
import os
import re
import shlex
import subprocess
from pathlib import Path

from tests.cli.program import COMMAND, posix_only
from tests.support import write_files

MANUAL = Path(__file__).parents[2] / "docs" / "command-line.md"
DOCUMENTS = {
    "lease.txt": "The lease ends in May. The notice period is three months.",
    "draft.txt": "A draft of the lease.",
    "notes.md": "Ask about the parking.",
    "scan.pdf": b"%PDF-1.7 cut short",
    "backup.log": "lease copied",
}


@posix_only
def test_each_example_prints_what_the_manual_shows(library, tmp_path):
    home = tmp_path.resolve()
    write_files(home / "Documents", DOCUMENTS)
    blocks = re.findall(r"```console\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert examples
    for command, expected in examples:
        done = subprocess.run(
            ["sh", "-c", f'deskfind() {{ {shlex.join(COMMAND)} "$@"; }}; {command} 2>&1'],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "HOME": str(home)},
            timeout=120,
        )
        shown = done.stdout.replace(str(home), "/home/me")
        assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown
