"""The files in ``logs/``, which hold what each agent printed, divided by marker lines."""

import re
from pathlib import Path

from ..core.rng import derive_seed
from ..process.output_capture import LogSection, split_log

LOGS_DIRECTORY = "logs"


def get_log_path(run_directory: Path, agent: str) -> Path:
    stem = re.sub(r"[^\w.-]", "_", agent)[:80].lstrip(".")
    suffix = "" if stem == agent else f"-{derive_seed(agent) % 2**24:06x}"
    return run_directory / LOGS_DIRECTORY / f"{stem}{suffix}.log"


def read_log(run_directory: Path, agent: str) -> list[LogSection]:
    path = get_log_path(run_directory, agent)
    return split_log(path.read_text(encoding="utf-8", errors="replace")) if path.is_file() else []
