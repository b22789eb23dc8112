"""Work for the tests of worker processes, which must be able to import it."""

import multiprocessing
import os
import threading

from engine.progress import Progress
from engine.text import number
from engine.text.phrases.exports import MARKED
from engine.workers import WorkerJob, in_workers


def speak(whole, progress):
    progress.update(0.5)
    progress.notice(MARKED)
    return os.getpid(), number(whole + 0.5)


def never_end(progress):
    progress.update(0.5)
    threading.Event().wait()


def refuse(progress):
    from engine.exports import OutOfDateError

    raise OutOfDateError({"map": "Because."})


def die(progress):
    os._exit(9)


def wait_for_ever():
    """Prints the worker's number once it is at work."""

    def show(fraction, _text):
        if fraction:
            print(multiprocessing.active_children()[0].pid, flush=True)

    list(in_workers([WorkerJob(never_end, 1)], 1, Progress(show)))
