"""The status bar: what the indexer is doing, how long it will take, and what it could not read."""

from PySide6.QtWidgets import QProgressBar, QWidget

from deskfind.indexer.handover import Progress
from deskfind.ui.commands import Commands
from deskfind.ui.language import tr
from deskfind.ui.look.controls import Button, Line, Look
from deskfind.ui.look.layouts import row
from deskfind.ui.look.theme import Type
from deskfind.ui.state.indexing import Indexing
from deskfind.ui.state.work import delay
from deskfind.ui.wording import counted, files, folder_name

_SAYING_MS = 5000


def progress_text(progress: Progress) -> str:
    """What the indexer is doing, in words; empty while it is idle."""
    doing = {
        "scanning": tr("Looking through your folders"),
        "reading": tr("Indexing"),
        "tidying": tr("Tidying the index"),
        "ocr": tr("Reading scans"),
        "meaning": tr("Learning the meaning of passages"),
    }
    said = [tr("Indexing is paused") if progress.paused else doing.get(progress.phase, "")]
    if progress.total:
        said.append(tr("{:,} of {:,}").format(progress.done, progress.total))
    elif progress.done:
        said.append(files(progress.done))
    if (seconds := progress.seconds_left) and not progress.paused:
        if seconds < 90:
            said.append(tr("about {} s left").format(max(5, round(seconds / 5) * 5)))
        elif seconds < 5400:
            said.append(tr("about {} min left").format(round(seconds / 60)))
        else:
            said.append(tr("about {} h left").format(round(seconds / 3600)))
    return "  ·  ".join(said) if said[0] else ""


class StatusBar(QWidget):
    """It has no animation, so an idle window draws nothing."""

    def __init__(self, indexing: Indexing, commands: Commands) -> None:
        super().__init__()
        self._indexing = indexing
        self.text = Line(Type.SMALL, "muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Indexing progress"))
        self.progress.setFixedWidth(140)
        self.pause = Button(tr("Pause"), self._toggle_pause, Look.FLAT, "pause")
        self.problems = Button(tr("Problems"), commands.problems, Look.FLAT, "warning")
        self._saying = delay(self, _SAYING_MS, self._show)
        items = (self.text, self.progress, self.pause, self.problems)
        self.setLayout(row(*items, gap=8, margins=(18, 1, 10, 1), grow=self.text))
        self.setFixedHeight(self.pause.sizeHint().height() + 2)
        for widget in items[1:]:
            widget.hide()
        indexing.progressed.connect(self._show)

    def say(self, text: str) -> None:
        """Shows a remark for a few seconds."""
        self.text.tone = "text"
        self.text.setText(text)
        self._saying.start()

    def _toggle_pause(self) -> None:
        self._indexing.pause(not self._indexing.progress.paused)

    def _show(self) -> None:
        indexing, progress, status = self._indexing, self._indexing.progress, self._indexing.status
        doing = progress_text(progress)
        self.progress.setVisible(bool(doing and progress.total))
        self.progress.setValue(100 * progress.done // max(progress.total, 1))
        self.pause.icon_name = "play" if progress.paused else "pause"
        self.pause.set_label(tr("Resume") if progress.paused else tr("Pause"))
        self.pause.setVisible(bool(doing))
        problems = status.problem_count if status else 0
        self.problems.set_label(counted(problems, tr("{} problem"), tr("{} problems")))
        self.problems.setVisible(problems > 0)
        if self._saying.isActive():
            return
        said = [*indexing.chores, doing]
        if status and status.folders and not any(said):
            said.append(tr("{} indexed").format(files(status.files)))
        offline = [folder_name(f.path) for f in status.folders if f.offline] if status else []
        warnings = [progress.notice, *(tr("{} is offline").format(name) for name in offline)]
        self.text.tone = "warning" if any(warnings) else "muted"
        self.text.setText("  ·  ".join(filter(None, (*said, *warnings))))
