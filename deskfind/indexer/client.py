"""Gets work done by the writer: by handing it over, or by becoming the writer."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from deskfind.errors import DeskfindError
from deskfind.indexer import handover
from deskfind.indexer.handover import Progress, Wish
from deskfind.storage import durable
from deskfind.storage.home import Home

Report = Callable[[Progress], None]


def fulfil(home: Home, wish: Wish, report: Report) -> None:
    """Returns when the wish is met. If the writer dies on the way, this process takes over."""
    from deskfind.indexer.service import Service

    with handover.disk_errors():
        request, lock = handover.submit(home, wish), handover.writer_lock(home)
    failure = request.with_suffix(handover.FAILED)
    try:
        while request.exists():
            if handover.try_lock(lock):
                try:
                    Service(home, report, watch=False).run()
                finally:
                    lock.release()
            else:
                time.sleep(0.02)
                report(handover.read_progress(home))
        if failure.exists():
            raise DeskfindError(handover.read_progress(home).notice or "Indexing has stopped.")
    finally:
        durable.remove(request)
        durable.remove(failure)


def keep_current(home: Home, stop: threading.Event, report: Report) -> None:
    """Follows the folders until `stop` is set, waiting first for any other writer to finish."""
    from deskfind.indexer.service import Service

    home.create()
    lock = handover.writer_lock(home)
    while not handover.try_lock(lock):
        if stop.wait(0.5):
            return
    try:
        service = Service(home, report, watch=True)
        threading.Thread(target=_relay, args=(stop, service.stop), daemon=True).start()
        service.run()
    finally:
        lock.release()
        stop.set()


def _relay(event: threading.Event, action: Callable[[], None]) -> None:
    event.wait()
    action()


def main(arguments: list[str]) -> None:
    """The window's background indexer. It ends with its input, and so with the window."""
    from deskfind import processes

    stop = threading.Event()
    processes.when_input_ends(stop.set)
    with suppress(KeyboardInterrupt):
        keep_current(Home(arguments[0]), stop, lambda progress: None)
