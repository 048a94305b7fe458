"""Running a user's Life function, in such a way that its errors and endless loops are reported."""

import ctypes
import io
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifelab._arrays import as_file

Function: TypeAlias = Callable[[NDArray[np.int64]], Any]
"""It takes a grid, and returns the next generation or changes the grid in place."""


class _Overdue(BaseException):
    """No `except Exception` in the function catches it."""


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raises `_Overdue` in this thread's next line of Python. Unlike a signal, that works in any thread on any system."""
    thread, is_running = ctypes.c_ulong(threading.get_ident()), threading.Lock()
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    has_ended = False

    def expire() -> None:
        with is_running:
            if not has_ended:
                interrupt(thread, ctypes.py_object(_Overdue))

    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        with is_running:
            has_ended = True
        timer.cancel()


@dataclass(frozen=True)
class Runner:
    """A function as the compiled half calls it."""

    function: Function
    time_limit: float

    @property
    def name(self) -> str:
        return str(getattr(self.function, "__name__", type(self.function).__name__))

    def __call__(self, start: bytes, generations: int) -> tuple[str, str, bytes, float]:
        """The verdict and its cause if there is no answer. Otherwise the answer, and the seconds that it took."""
        grid = np.load(io.BytesIO(start)).astype(np.int64)
        try:
            with _time_limit(self.time_limit):
                began = time.perf_counter()
                for _ in range(generations):
                    returned = self.function(grid)
                    grid = grid if returned is None else returned
                seconds = time.perf_counter() - began
        except _Overdue:
            return "stopped", f"It had not ended after the time limit of {self.time_limit:g} s.", b"", 0
        except (Exception, SystemExit) as error:  # noqa: BLE001
            place = traceback.extract_tb(error.__traceback__)[1:2]
            lines = [f"\n  line {frame.lineno}: {frame.line}" for frame in place if frame.line]
            return "crashed", f"It raised {type(error).__name__}: {error}{''.join(lines)}", b"", 0
        try:
            return "", "", as_file(grid), seconds
        except (TypeError, ValueError) as error:
            return "unreadable", f"What it returned is no grid: {error}.", b"", 0
