"""The window's language: the choices, and Qt's own texts."""

from typing import Any

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

from engine.text import ENGLISH, msg, set_language, tr
from engine.text.languages import SYSTEM, language_codes, language_name, load_language

# Qt ships no Indonesian, nor most of the languages that an office may add. These are its texts that are often seen.
QT_TEXTS = {
    "&Undo": msg("&Undo"),
    "&Redo": msg("&Redo"),
    "Cu&t": msg("Cu&t"),
    "&Copy": msg("&Copy"),
    "&Paste": msg("&Paste"),
    "Copy &Link Location": msg("Copy the &link"),
    "Delete": msg("Delete"),
    "Select All": msg("Select all"),
    "OK": msg("OK"),
    "Cancel": msg("Cancel"),
    "&Yes": msg("&Yes"),
    "&No": msg("&No"),
    "&Open": msg("&Open"),
    "&Save": msg("&Save"),
    "&Choose": msg("&Choose"),
    "Name": msg("Name"),
    "Size": msg("Size"),
    "Type": msg("Type"),
    "Date Modified": msg("Last changed"),
    "Back": msg("Back"),
    "Parent Directory": msg("Parent folder"),
    "Create New Folder": msg("Create a folder"),
    "%1 already exists.\nDo you want to replace it?": msg("{name} already exists. Replace it?", name="%1"),
    "&Basic colors": msg("&Basic colours"),
    "&Custom colors": msg("&Your colours"),
    "&Add to Custom Colors": msg("&Add to your colours"),
    "&Pick Screen Color": msg("&Pick a colour from the screen"),
}


class _OurQtTexts(QTranslator):
    def translate(self, context: str, text: str, disambiguation: str | None = None, n: int = -1) -> Any:
        """None leaves the text as it is, where empty text would erase it."""
        return str(QT_TEXTS[text]) if text in QT_TEXTS else None


def language_choices() -> dict[str, str]:
    return {SYSTEM: tr("Language of the system")} | {code: language_name(code) for code in language_codes()}


def use_language(choice: str) -> list[str]:
    """For all that is built from now on. Return the problems with its files."""
    application, problems = QCoreApplication.instance(), list[str]()
    assert application
    set_language(language := load_language(choice, problems.append))
    for translator in application.findChildren(QTranslator):
        application.removeTranslator(translator)
        translator.deleteLater()
    if language != ENGLISH:
        application.installTranslator(_qt_texts(language.code, application))
    return problems


def _qt_texts(code: str, owner: QObject) -> QTranslator:
    translator, folder = QTranslator(owner), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    return translator if translator.load(QLocale(code), "qtbase", "_", folder) else _OurQtTexts(owner)
