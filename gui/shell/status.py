"""The status bar, and the banner for problems that belong to no panel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from engine.errors import ScarplineError
from engine.text import tr, trn
from gui.jobs import Jobs, time_left_in_words
from gui.problems import ProblemBox
from gui.widgets import RIGHT, ElidedLabel, button, column, icon_button, label, row

REMARK_SECONDS = 8
STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.text, self.job_text = ElidedLabel("muted"), ElidedLabel()
        self.job_text.setAlignment(RIGHT)
        self.time_left = label(role="muted", wrap=False)
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self.bar.setFixedWidth(150)
        self.cancel_button = button(tr("Cancel"), self._cancel)
        self.cancel_button.setProperty("role", "small")
        self._job = row(self.job_text, self.bar, self.time_left, self.cancel_button)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 6, 0)
        self.setMinimumHeight(self.fontMetrics().height() + 12)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self._job)
        self._polling = QTimer(self, interval=150)
        self._polling.timeout.connect(self._show_job)
        self._remark = QTimer(self, singleShot=True, interval=1000 * REMARK_SECONDS)
        self._remark.timeout.connect(self.text.clear)
        jobs.changed.connect(self._show_job)
        self._show_job()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self._remark.start()

    def point(self, text: str) -> None:
        """What is under the cursor waits until a remark has had time to be read."""
        if self._remark.remainingTime() < (1000 * (REMARK_SECONDS - 2) if text else 0):
            self._remark.stop()
            self.text.setText(text)

    def _cancel(self) -> None:
        self._jobs.cancel_all()
        self._show_job()

    def _show_job(self) -> None:
        job, waiting = self._jobs.running, len(self._jobs.waiting)
        self._job.setVisible(job is not None)
        if job is None:
            self._polling.stop()
            return
        self._polling.start()
        doing = job.text or job.title
        if waiting:
            doing = trn("{job} ({count} more waiting)", "{job} ({count} more waiting)", waiting, job=doing)
        self.job_text.setText(tr("Stopping…") if job.cancelled else doing)
        self.bar.setValue(round(STEPS * job.fraction))
        left = job.seconds_left()
        self.time_left.setText("" if left is None else time_left_in_words(left))
        self.cancel_button.setText(tr("Cancel all") if waiting else tr("Cancel"))
        self.cancel_button.setEnabled(not job.cancelled or waiting > 0)


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.problem = ProblemBox()
        line = row(self.problem, icon_button("close", tr("Dismiss"), self.hide))
        column(self, margin=6).addWidget(line)
        self.hide()

    def show_error(self, error: ScarplineError) -> None:
        self.problem.show_error(error)
        self.show()
