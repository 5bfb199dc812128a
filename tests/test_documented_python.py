"""The Python examples in the docs run, in order, as a script with no `__main__` guard."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import write_files

PAGE = Path(__file__).parents[1] / "docs" / "python.md"


def test_examples_run(library, tmp_path):
    notes = {"tax.txt": "The tax for 2024 is due in April.", "b.md": "Rent is due in April."}
    write_files(tmp_path / "Documents", notes)
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    script = tmp_path / "examples.py"
    script.write_text("\n".join(examples), encoding="utf-8")
    own_home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path), "PYTHONUTF8": "1"}

    output = subprocess.check_output([sys.executable, script], env=os.environ | own_home).decode()

    assert "1 for “tax” and “2024”" in output
    assert "None ['tax', '2024']" in output
    assert "1 files are like it" in output
    assert "does not match “refund”" in output
    assert library.settings.folders == ()
