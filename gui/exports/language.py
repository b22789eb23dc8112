"""The language of the documents, which is chosen apart from the window's."""

from collections.abc import Callable

from PySide6.QtCore import QSettings

from engine.text import Language, tr
from engine.text.language import current_language
from engine.text.languages import language_codes, language_name, load_language
from gui.widgets import ComboBox

CHOICE, AS_THE_WINDOW = "documents/language", ""


def documents_language(tell: Callable[[str], object] = lambda _: None) -> Language:
    code = str(QSettings().value(CHOICE, AS_THE_WINDOW))
    return load_language(code, tell) if code in language_codes() else current_language()


class DocumentsLanguageBox(ComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setToolTip(tr("The language of every report, sheet, legend and table that you export."))
        named = {code: language_name(code) for code in language_codes()}
        self.set_choices({AS_THE_WINDOW: tr("Same as the window")} | named, QSettings().value(CHOICE))
        self.currentIndexChanged.connect(lambda: QSettings().setValue(CHOICE, self.currentData()))
