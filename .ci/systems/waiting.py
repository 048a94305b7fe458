"""Programs that run beside a check, and waiting for what they do."""

import subprocess
import time
from contextlib import contextmanager


@contextmanager
def running(*words, **options):
    process = subprocess.Popen(words, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def eventually(what, look):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        if found := look():
            return found
        time.sleep(0.2)
    raise TimeoutError(f"{what} never came")
