"""Garbage collector settings for the processes that Arena owns."""

import atexit
import gc


def configure_gc(threshold: int) -> None:
    """Collect less often: scanning the long-lived objects from imports takes a sixth of a short run."""
    gc.set_threshold(threshold)
    atexit.register(gc.freeze)
