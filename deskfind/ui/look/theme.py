"""The light and dark colours, the type scale, and the style of Qt's own controls."""

from enum import Enum
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication


class Colours(NamedTuple):
    """A theme, each colour as `#rrggbb`."""

    window: str
    surface: str
    hover: str
    selected: str
    line: str
    faint: str
    muted: str
    text: str
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str
    words: tuple[str, ...]
    mark_opacity: float

    def word(self, index: int | None) -> str:
        """The colour of one of the query's words; grey for what belongs to none."""
        return self.faint if index is None else self.words[index % len(self.words)]


LIGHT = Colours(
    *("#f5f6f8", "#ffffff", "#eceef2", "#e6edfd", "#e1e3e9", "#9aa0ad", "#636977", "#1b1d23"),
    *("#305fdb", "#ffffff", "#17835f", "#9a6200", "#c8372f"),
    ("#f0a81c", "#1fb394", "#e8629c", "#8f74ee", "#2ea5e6", "#f07b43", "#86b527", "#c667d6"),
    0.3,
)
DARK = Colours(
    *("#18191d", "#202126", "#2b2d34", "#28334f", "#32343c", "#6d7280", "#a0a5b2", "#e9eaee"),
    *("#7ba1ff", "#10131c", "#52c79c", "#e8b457", "#f5837b"),
    ("#f2b53f", "#3cc9aa", "#f07fb1", "#a691f7", "#55b9f0", "#f59263", "#9fca48", "#d587e3"),
    0.32,
)


class Type(Enum):
    """The type scale: each size relative to the system's, with its weight."""

    BODY = 1.0, 400
    STRONG = 1.0, 600
    SMALL = 0.92, 400
    HEADING = 0.88, 600
    NAME = 1.06, 600
    LEAD = 1.16, 400
    TITLE = 1.2, 600
    DISPLAY = 1.8, 600
    CODE = 0.93, 400


@cache
def font(style: Type) -> QFont:
    """The font of a step in the type scale."""
    base = QApplication.font()
    is_code = style is Type.CODE
    made = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if is_code else QFont(base)
    made.setPointSizeF(base.pointSizeF() * style.value[0])
    made.setWeight(QFont.Weight(style.value[1]))
    return made


@cache
def metrics(style: Type) -> QFontMetricsF:
    """The measures of `font(style)`."""
    return QFontMetricsF(font(style))


@cache
def line_height(style: Type = Type.BODY) -> int:
    """The distance between lines. All heights derive from it, so large type still fits."""
    return round(max(metrics(style).height(), metrics(style).capHeight() * 1.95))


def tint(colour: str, opacity: float) -> QColor:
    """The colour, partly transparent."""
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def current() -> Colours:
    """The theme in use."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_system(app: QApplication) -> None:
    """Styles the application, now and whenever the system turns light or dark."""
    hints = app.styleHints()
    themes = {Qt.ColorScheme.Dark: DARK, Qt.ColorScheme.Light: LIGHT}
    unstated = current()
    app.setStyle("Fusion")
    base = app.font()
    if base.family() == "Sans Serif":  # The desktop has named no font of its own.
        base.setFamilies(["Inter", "Noto Sans", "Sans Serif"])
    base.setPointSizeF(max(base.pointSizeF(), 9.75))
    app.setFont(base)
    apply(app, themes.get(hints.colorScheme(), unstated))
    hints.colorSchemeChanged.connect(lambda scheme: apply(app, themes.get(scheme, unstated)))


def apply(app: QApplication, colours: Colours) -> None:
    """Gives every window the colours."""
    role, palette = QPalette.ColorRole, QPalette(QColor(colours.hover), QColor(colours.window))
    for colour, roles in (
        (colours.surface, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    app.setStyleSheet(_STYLE % colours._asdict())


_STYLE = """
QLineEdit, QSpinBox, QPlainTextEdit#editor, QListWidget { background: %(surface)s;
    border: 1px solid %(line)s; border-radius: 7px; padding: 6px 8px }
QLineEdit:focus, QSpinBox:focus, QPlainTextEdit#editor:focus, QListWidget:focus {
    border-color: %(accent)s }
QListWidget { outline: none } QListWidget::item { padding: 4px; border-radius: 5px }
QListWidget::item:selected { background: %(selected)s; color: %(text)s }
QListWidget::indicator { width: 12px; height: 12px; border: 1px solid %(faint)s;
    border-radius: 4px }
QListWidget::indicator:checked { background: %(accent)s; border-color: %(accent)s }
QLineEdit#search { border-radius: 10px; padding: 0 }
QLabel[tone=muted] { color: %(muted)s } QLabel[tone=warning] { color: %(warning)s }
QLabel:disabled { color: %(faint)s }
QFrame#rule, QSplitter::handle { background: %(line)s }
QTableView { selection-background-color: transparent }
QFrame#surface { background: %(surface)s }
QScrollBar { background: transparent; border: none }
QScrollBar:vertical { width: 10px } QScrollBar:horizontal { height: 10px }
QScrollBar::handle { background: %(line)s; border-radius: 3px; margin: 2px }
QScrollBar::handle:vertical { min-height: 36px } QScrollBar::handle:horizontal { min-width: 36px }
QScrollBar::handle:hover, QScrollBar::handle:pressed { background: %(faint)s }
QScrollBar::handle:disabled { background: transparent }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0 }
QScrollBar::add-page, QScrollBar::sub-page { background: none }
QMenu { background: %(surface)s; border: 1px solid %(line)s; padding: 5px }
QMenu::item { padding: 6px 22px 6px 12px; border-radius: 5px }
QMenu::item:selected { background: %(selected)s; color: %(text)s }
QMenu::item:disabled { color: %(faint)s } QMenu::indicator { left: 6px }
QMenu::separator { height: 1px; background: %(line)s; margin: 5px 8px }
QToolTip { background: %(surface)s; color: %(text)s; border: 1px solid %(line)s; padding: 4px }
QSlider { min-height: 20px }
QSlider::groove { height: 4px; border-radius: 2px; background: %(line)s }
QSlider::sub-page { border-radius: 2px; background: %(accent)s }
QSlider::sub-page:disabled { background: %(line)s }
QSlider::handle { width: 12px; margin: -5px 0; border-radius: 7px; background: %(surface)s;
    border: 1px solid %(faint)s }
QSlider::handle:focus { background: %(accent)s; border-color: %(accent)s }
QSlider::handle:disabled { border-color: %(line)s }
QProgressBar { max-height: 4px; border: none; border-radius: 2px; background: %(line)s }
QProgressBar::chunk { border-radius: 2px; background: %(accent)s }
"""
