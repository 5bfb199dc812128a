"""Translation. To list the strings: `pyside6-lupdate -extensions py deskfind/ui -ts FILE`."""

from PySide6.QtCore import QCoreApplication, QLocale, QTranslator

from deskfind.ui.resources import resource


def tr(text: str) -> str:
    """The text in the user's language."""
    return QCoreApplication.translate("", text)


def load_translation(app: QCoreApplication) -> None:
    """Uses resources/translations/deskfind_LANGUAGE.qm, if there is one for the user."""
    translator = QTranslator(app)
    if translator.load(QLocale(), "deskfind", "_", str(resource("translations"))):
        app.installTranslator(translator)
