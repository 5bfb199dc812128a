"""Answers queries with Recoll. Run by the system's Python, which has Debian's python3-recoll."""

import json
import sys
import time
from urllib.parse import unquote

from recoll import recoll


def main():
    request = json.load(sys.stdin)
    database, answers = recoll.connect(confdir=request["config"]), []
    for text in request["queries"]:
        began, paths = time.perf_counter(), []
        query = database.query()
        for _ in range(min(query.execute(text), 20)):
            if document := query.fetchone():
                paths.append(unquote(document.url.removeprefix("file://")))
                if request["snippets"]:
                    query.makedocabstract(document)
        answers.append({"seconds": time.perf_counter() - began, "paths": paths})
    json.dump(answers, sys.stdout)


if __name__ == "__main__":
    main()
