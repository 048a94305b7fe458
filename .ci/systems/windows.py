"""What only the Windows build does, under Wine. Its argument is lifelab.exe."""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from waiting import eventually, running

GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


def wine(*words, status=0):
    ended = subprocess.run(["wine", *words], capture_output=True, encoding="utf-8", timeout=120, check=False)
    assert ended.returncode == status, ended
    return ended.stdout + ended.stderr


def batch_file():
    Path("run.bat").write_bytes(b"lifelab.exe run --size 20 --random 30pct --seed 1 --generations 2pow10\r\n")
    printed = wine("cmd", "/c", "run.bat")
    assert "30%" in printed and "1,024" in printed, printed


def odd_paths():
    Path("mes donn\u00e9es").mkdir()
    Path("mes donn\u00e9es/d\u00e9but \u751f.rle").write_text(GLIDER)
    wine(
        "lifelab.exe",
        "run",
        "mes donn\u00e9es\\d\u00e9but \u751f.rle",
        "-g",
        "4",
        "-o",
        "mes donn\u00e9es\\fin \u00e0.rle",
    )
    assert "bo$2bo$3o!" in Path("mes donn\u00e9es/fin \u00e0.rle").read_text()


def an_open_file():
    """The command prompt holds a file open as a spreadsheet does, so that it cannot be replaced."""
    Path("runs.csv").write_text("older rows\n")
    printed = wine("cmd", "/c", "lifelab.exe batch -n 3 --output runs.csv <runs.csv", status=1)
    assert Path("runs.csv").read_text() == "older rows\n"
    kept = [path for path in Path().glob("runs.*.csv") if len(path.read_text().splitlines()) == 4]
    assert "runs.csv" in printed and (kept or "Outcomes" not in printed), printed


def a_deep_tree():
    wine("lifelab.exe", "run", "gosper-glider-gun", "-g", "1e290", "-o", "far.mc")
    assert "Population" in wine("lifelab.exe", "run", "far.mc", "-g", "1")


def console(words, keys):
    """What the console shows. Each key is pressed once its cue has been shown."""
    process, terminal = pty.fork()
    if process == 0:
        os.execvp("sh", ["sh", "-c", f"stty rows 40 cols 120; exec wine lifelab.exe {words}"])
    shown, keys, deadline = b"", list(keys), time.monotonic() + 90
    while time.monotonic() < deadline:
        try:
            shown += os.read(terminal, 1 << 16) if select.select([terminal], [], [], 1)[0] else b""
        except OSError:
            break
        text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", " ", shown.decode(errors="replace"))
        if keys and re.search(keys[0][0], text):
            os.write(terminal, keys.pop(0)[1])
    os.close(terminal)
    assert os.waitpid(process, 0)[1] == 0 and not keys, shown[-2000:]
    return text


def the_console():
    assert "12\u00d712" in console("run --size 12 --seed 2", [])
    console("play glider --terminal", [("Generation", b" "), (r"Generation\s+1", b"q")])


def the_window():
    display = {"DISPLAY": ":93", "LIFELAB_STATE": "state"}
    with running("Xvfb", ":93", "-nolisten", "tcp", "-screen", "0", "1280x900x24"):
        os.environ.update(display)

        def xdotool(*words):
            return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False).stdout

        eventually("the display", lambda: xdotool("getmouselocation"))
        # Wine's own desktop must start anew, to find the display.
        subprocess.run(["wineserver", "--wait"], check=True)
        with running("wine", "lifelab.exe", "play", "diehard", "--generations", "130", "--delay", "0"):
            eventually("the last generation", lambda: xdotool("search", "--name", "Diehard.*Generation 130"))


program = Path(sys.argv[1]).resolve()
os.environ.pop("DISPLAY", None)
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    shutil.copy(program, folder)
    for check in [batch_file, odd_paths, an_open_file, a_deep_tree, the_console, the_window]:
        print(check.__name__, flush=True)
        check()
