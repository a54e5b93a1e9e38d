"""The disk cache that keeps compiled kernels between processes.

An entry is one file, named after its key: a checksum of the key and the payload, then the payload. The
checksum detects corruption. It is not a signature; see `cache_directories` for whose entries are loaded.
"""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import perf_counter

from ..cache_directories import get_private_cache_directory, get_shared_cache_directory
from ..cache_eviction import ENTRY_SUFFIX, prune_cache
from ..cache_misses import cache_miss_listener
from .numba_compat.accessors import CompiledFunction
from .numba_compat.serialization import deserialize_function, find_caching_obstacle, serialize_function

logger = logging.getLogger(__name__)

_CHECKSUM_BYTES = sha256().digest_size


def load_or_compile(
    key: str, compile_function: Callable[[], CompiledFunction], kernel_name: str
) -> CompiledFunction:
    """Load the kernel `key` from the cache, or compile and store it. `kernel_name` identifies it in the log.

    A corrupt entry counts as a miss. If the cache is read-only or full, the kernel is not stored.
    """
    start_time = perf_counter()
    directories = [get_shared_cache_directory(), *filter(None, [get_private_cache_directory()])]
    paths = [directory / f"{key}{ENTRY_SUFFIX}" for directory in directories]
    for path in paths:
        if cached := _load_entry(path):
            logger.debug("Cache hit for %s: loaded in %.3f s", kernel_name, perf_counter() - start_time)
            return cached
    logger.info("Cache miss for %s: compiling", kernel_name)
    if listener := cache_miss_listener.get():
        listener()
    compiled = compile_function()
    logger.info("Compiled %s in %.2f s", kernel_name, perf_counter() - start_time)
    if obstacle := find_caching_obstacle(compiled):
        logger.info("Not caching %s: %s", kernel_name, obstacle)
        return compiled
    try:
        _store_entry(paths[-1], compiled)
    except OSError as error:
        logger.info("Not caching %s: %s", kernel_name, error)
    else:
        prune_cache()
    return compiled


def _compute_checksum(path: Path, payload: bytes) -> bytes:
    return sha256(path.name.encode() + payload).digest()


def _load_entry(path: Path) -> CompiledFunction | None:
    try:
        contents = path.read_bytes()
    except OSError:
        return None
    checksum, payload = contents[:_CHECKSUM_BYTES], contents[_CHECKSUM_BYTES:]
    if checksum != _compute_checksum(path, payload):
        logger.info("Ignoring the cache entry %s: its checksum does not match", path)
        return None
    with suppress(OSError):
        os.utime(path)  # Eviction orders entries by their timestamps.
    return deserialize_function(payload)


def _store_entry(path: Path, compiled: CompiledFunction) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Unique, because workers store the same key concurrently. The checksum makes an fsync unnecessary.
    temporary_path = path.with_name(f".{os.urandom(8).hex()}{ENTRY_SUFFIX}")
    try:
        with temporary_path.open("xb") as file:
            payload = serialize_function(compiled)
            file.write(_compute_checksum(path, payload) + payload)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
