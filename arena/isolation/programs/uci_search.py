"""One search in UCI: the limits in its ``go`` command, and the statistics in its ``info`` lines."""

from itertools import pairwise
from math import inf, nan

from ...adapters.user_agent import MAX_REPORTED_COUNT
from ...core.agent import Clock
from ...core.search_hints import WIN_VALUE
from ...loading.engines import EngineSettings
from ...match.player import MAX_VARIATION_PLIES, UNKNOWN

DEFAULT_SECONDS = 1.0
"""The time for a move when neither the agent nor a game clock limits the search."""
CLOCK_FRACTION, CLOCK_MARGIN_SECONDS = 0.95, 0.02
"""An engine is told this fraction of its remaining time, less this margin."""


def format_go_command(settings: EngineSettings, clock: Clock) -> bytes:
    """It has ``movetime`` or the clocks, never both: some engines then ignore the clocks."""
    command = "go"
    if settings.nodes:
        command += f" nodes {settings.nodes}"
    if settings.depth:
        command += f" depth {settings.depth}"
    if clock.remaining < inf and not settings.time:
        remaining = _to_milliseconds(CLOCK_FRACTION * clock.remaining - CLOCK_MARGIN_SECONDS)
        command += f" wtime {remaining} btime {remaining}"  # A seat knows only its own clock.
        if increment := int(1000 * clock.increment):
            command += f" winc {increment} binc {increment}"
    else:
        seconds = settings.time or (inf if settings.nodes or settings.depth else DEFAULT_SECONDS)
        if (seconds := min(seconds, clock.allowance)) < inf:
            command += f" movetime {_to_milliseconds(seconds)}"
    return command.encode()


def _to_milliseconds(seconds: float) -> int:
    """At least 1, since engines read 0 as no limit."""
    return max(int(1000 * seconds), 1)


def parse_statistics(output: bytes) -> tuple[int, int, float]:
    """The latest node count in `output`, and the depth and value of the best line's latest exact score.

    Without such a score, the depth is the latest one. Most searches need only their last line to be read.
    """
    nodes = depth = UNKNOWN
    value = None
    for line in reversed(output.splitlines()):
        tokens = line.partition(b"string")[0].split()
        if b"info" not in tokens:
            continue
        fields = dict(pairwise(tokens))
        try:
            if nodes < 0 and b"nodes" in fields:
                nodes = max(_parse_integer(fields[b"nodes"]), UNKNOWN)
            is_bound = b"lowerbound" in tokens or b"upperbound" in tokens
            if is_bound or fields.get(b"multipv", b"1") != b"1":
                continue
            is_latest_score = value is None and (value := _parse_score(fields)) is not None
            if (is_latest_score or depth < 0) and b"depth" in fields:
                depth = max(_parse_integer(fields[b"depth"]), UNKNOWN)
        except ValueError:
            continue
        if value is not None and nodes >= 0 and depth >= 0:
            break
    return nodes, depth, nan if value is None else value


def parse_variation(output: bytes, best_move: bytes) -> list[bytes]:
    """The first moves of the latest principal variation in `output` that starts with `best_move`."""
    _, separator, remainder = output.rpartition(b" pv " + best_move)
    continuation = remainder.partition(b"\n")[0].partition(b"\r")[0].split()[: MAX_VARIATION_PLIES - 1]
    return [best_move, *continuation] if separator else []


def _parse_score(fields: dict[bytes, bytes]) -> float | None:
    if b"cp" in fields:
        return float(_parse_integer(fields[b"cp"]))
    return _compute_mate_value(_parse_integer(fields[b"mate"])) if b"mate" in fields else None


def _parse_integer(token: bytes) -> int:
    if not -MAX_REPORTED_COUNT < (number := int(token)) < MAX_REPORTED_COUNT:
        raise ValueError(f"{number} is out of range")
    return number


def _compute_mate_value(move_count: int) -> float:
    """As in the built-in search: the value of a win or a loss, less one for each ply that leads to it."""
    return WIN_VALUE - (2 * move_count - 1) if move_count > 0 else -(WIN_VALUE + 2 * move_count)
