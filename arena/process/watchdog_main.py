"""A script that outlives its parent just long enough to kill process groups and delete directories.

Each line of its input is ``+`` or ``-``, then a process id or a directory, as JSON, to add or remove. The
input ends when the parent does, by whatever means.
"""

import contextlib
import json
import os
import shutil
import signal
import sys
import time

if __name__ == "__main__":
    resources: set[int | str] = set()
    for line in sys.stdin:
        (resources.add if line[0] == "+" else resources.discard)(json.loads(line[1:]))
    for pid in resources:
        if isinstance(pid, int):
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    os.kill(pid, signal.SIGTERM)
                else:
                    os.killpg(pid, signal.SIGKILL)
    for directory in resources:
        if isinstance(directory, str):
            time.sleep(0.01)  # A killed process may still be writing there.
            shutil.rmtree(directory, ignore_errors=True)
