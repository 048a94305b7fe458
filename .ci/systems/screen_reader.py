"""Reads the app's controls and presses them, as a screen reader on Linux does. Its argument is the program."""

import os
import subprocess
import sys
import tempfile

import pyatspi
from waiting import eventually, running


def control(name):
    def is_it(node):
        return node is not None and node.name.startswith(name)

    desktop = pyatspi.Registry.getDesktop(0)
    desktop.clearCache()
    return pyatspi.findDescendant(desktop, is_it)


def press(name):
    eventually(name, lambda: control(name)).queryAction().doAction(0)


# A screen reader says in this way that it is listening.
subprocess.run(
    ["dbus-send", "--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"]
    + ["org.freedesktop.DBus.Properties.Set", "string:org.a11y.Status"]
    + ["string:IsEnabled", "variant:boolean:true"],
    check=True,
)
with (
    tempfile.TemporaryDirectory() as folder,
    running(sys.argv[1], env=os.environ | {"LIFELAB_STATE": folder}),
):
    press("R-pentomino")
    eventually("the first population", lambda: control("Population 5"))
    press("Play")
    eventually("the pause button", lambda: control("Pause"))
