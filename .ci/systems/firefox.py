"""The site in Firefox: a run, an experiment, Back, and a visit with no server. Its argument is the site's folder."""

import functools
import json
import sys
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from marionette_driver.marionette import Marionette
from waiting import eventually, running


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def until(expression):
    script = f"try {{ return {expression} }} catch {{}}"
    return eventually(expression, lambda: firefox.execute_script(script, sandbox=None))


def press(label):
    place = until(f"lifelab.controls.find(control => control.label.startsWith({json.dumps(label)}))")
    pointer = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    pointer.pointer_move(round(place["x"]), round(place["y"])).pause(300).click().pause(300).perform()


server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=sys.argv[1]))
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"http://127.0.0.1:{server.server_port}/?inspect"
with tempfile.TemporaryDirectory() as profile:
    # Firefox then picks a free port, and allows WebGL in software.
    Path(profile, "user.js").write_text(
        'user_pref("marionette.port", 0); user_pref("webgl.force-enabled", true);'
    )
    with running(
        "firefox-esr", "--marionette", "--no-remote", "--profile", profile, "--width=1280", "--height=900"
    ):
        port = Path(profile, "MarionetteActivePort")
        firefox = Marionette(
            "127.0.0.1", int(eventually("Firefox", lambda: port.exists() and port.read_text()))
        )
        firefox.start_session()
        firefox.navigate(address)
        press("R-pentomino")
        until("lifelab.population == 5")
        press("Run")
        press("Skip to the end")
        until("lifelab.generation == 1103 && lifelab.population == 116")

        firefox.execute_script("history.back()")
        press("Experiments")
        press("Census")
        press("Take the census")
        until("lifelab.controls.some(control => control.label.includes('xs4_33 (block)'))")

        until("navigator.serviceWorker.controller !== null")
        server.shutdown()
        server.server_close()
        firefox.navigate(address + "&again")
        until("location.search.endsWith('again') && lifelab.frames > 0")
