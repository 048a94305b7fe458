"""Running a user's Life function, in such a way that its errors and endless loops are reported."""

import ctypes
import io
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifelab._arrays import as_file

Function: TypeAlias = Callable[[NDArray[np.int64]], Any]
"""It takes a grid, and returns the next generation or changes the grid in place."""


class _Overdue(BaseException):
    """No `except Exception` in the function catches it."""


def _stop_when_overdue(thread: int, seconds: float, has_ended: threading.Event) -> None:
    """Raises `_Overdue` in a thread while it runs the function. Unlike a signal, that works on any system.

    It is raised again and again, since a bare `except` may swallow it.
    """
    while not has_ended.wait(min(seconds, threading.TIMEOUT_MAX)):
        frames = traceback.walk_stack(sys._current_frames()[thread])
        if any(frame.f_code is _steps.__code__ for frame, _ in frames):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Overdue))
        seconds = 0.001


def _steps(function: Function, grid: Any, generations: int) -> tuple[Any, float]:
    """The last grid, and the seconds that the calls took."""
    seconds = 0.0
    for _ in range(generations):
        # Each call gets what the first one got, unless that would hide a value that is no state.
        if (array := np.asarray(grid)).dtype.kind in "biu":
            grid = array.astype(np.int64, copy=False)
        began = time.perf_counter()
        returned = function(grid)
        seconds += time.perf_counter() - began
        grid = grid if returned is None else returned
    return grid, seconds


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
        grid, has_ended = np.load(io.BytesIO(start)), threading.Event()
        watcher = threading.Thread(
            target=_stop_when_overdue, args=(threading.get_ident(), self.time_limit, has_ended)
        )
        try:
            try:
                watcher.start()
                grid, seconds = _steps(self.function, grid, generations)
            finally:
                has_ended.set()
                watcher.join()
            if seconds > self.time_limit:
                raise _Overdue
        except _Overdue:
            return "stopped", f"It had not ended after the time limit of {self.time_limit:g} s.", b"", 0
        except (Exception, SystemExit) as error:  # noqa: BLE001
            place = traceback.extract_tb(error.__traceback__)[2:3]
            lines = [f"\n  line {frame.lineno}: {frame.line}" for frame in place if frame.line]
            return "crashed", f"It raised {type(error).__name__}: {error}{''.join(lines)}", b"", 0
        try:
            return "", "", as_file(grid), seconds
        except (TypeError, ValueError) as error:
            return "unreadable", f"What it returned is no grid: {error}.", b"", 0
