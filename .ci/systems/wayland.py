"""The window under a Wayland compositor that has no screen. Its argument is the program."""

import os
import sys
import tempfile
from pathlib import Path

from waiting import eventually, running

with tempfile.TemporaryDirectory() as folder:
    os.environ.pop("DISPLAY", None)
    os.environ.update(XDG_RUNTIME_DIR=folder, LIFELAB_STATE=folder)
    with running("weston", "--backend=headless-backend.so", "--socket=screen", f"--log={folder}/weston.log"):
        eventually("the compositor", Path(folder, "screen").exists)
        # The library then prints each message that the app sends to the compositor.
        os.environ.update(WAYLAND_DISPLAY="screen", WAYLAND_DEBUG="1")
        log = Path(folder, "messages")
        words = ["play", "diehard", "--generations", "130", "--delay", "0"]
        with log.open("w") as sink, running(sys.argv[1], *words, stderr=sink) as app:
            eventually("the last generation", lambda: "Diehard - Generation 130" in log.read_text())
            assert ".attach(wl_buffer" in log.read_text(), "no picture was shown"
            assert app.poll() is None
