"""Arena's own protocol for programs: one JSON object a line."""

from math import inf, nan
from time import perf_counter, sleep
from typing import Annotated

import msgspec
from msgspec import Meta

from ...adapters.user_agent import MAX_REPORTED_COUNT
from ...core.agent import Clock
from ...core.history import History
from ...match.forfeits import Termination
from ...match.player import UNKNOWN, GameSetup, MoveRecord, MoveReply, format_note
from ...process.channel import LineChannel
from ..agent_process import AgentProcess
from .codec import MAX_LINE_BYTES, quote_output

PROTOCOL_VERSION = 1
SETTLING_SECONDS = 1.0
"""How long a program may stay busy after reading ``start`` or ``end``."""

type _Action = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
type _Count = Annotated[int, Meta(ge=0, lt=MAX_REPORTED_COUNT)]


class _Answer(msgspec.Struct):
    action: _Action
    nodes: _Count | None = None
    depth: _Count | None = None
    value: float | None = None
    note: str | None = None


_ANSWER_DECODER: msgspec.json.Decoder[int | _Answer] = msgspec.json.Decoder(_Action | _Answer)


class JsonLinesCodec:
    def __init__(self, process: AgentProcess) -> None:
        self._process, self._channel = process, LineChannel(process.connection, MAX_LINE_BYTES)

    def start_game(self, setup: GameSetup, game_name: str) -> None:
        self._game, self._seat = setup.game, setup.seat
        message = {
            "type": "start",
            "protocol": PROTOCOL_VERSION,
            "game": game_name,
            "seat": setup.seat,
            "seats": setup.game.seats,
        }
        if setup.start_position is not None:
            message["start_position"] = setup.start_position
        self._channel.queue(msgspec.json.encode(message))
        self._wait_until_idle("read start")

    def request_move(self, state: object, history: History, seed: int, clock: Clock) -> MoveReply:
        process = self._process
        self._refuse_unrequested_output()
        request = {
            "type": "move",
            "actions": [int(action) for action in self._game.actions(state)],
            "observation": self._observe(state),
            "history": list(history),
            "time_left": clock.time_left if clock.time_left < inf else None,
            "seed": seed,
        }
        self._channel.queue(msgspec.json.encode(request))
        task = f"answer with a whole line within {clock.time_left:.3g} s; is standard output flushed?"
        line, seconds = process.wait_for(self._channel.poll, clock.time_left, task)
        try:
            answer = _ANSWER_DECODER.decode(line.removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            expected = "an answer is an int or an object with an action"
            details = f"answered {quote_output(line)}, but {expected} ({error})"
            raise process.forfeit(Termination.ILLEGAL, details) from None
        answer = _Answer(answer) if isinstance(answer, int) else answer
        nodes, depth = (UNKNOWN if count is None else count for count in (answer.nodes, answer.depth))
        move = MoveRecord(answer.action, nodes, depth, nan if answer.value is None else answer.value, seconds)
        return MoveReply(move, format_note(answer.note))

    def end_game(self, reward: float) -> None:
        self._channel.queue(msgspec.json.encode({"type": "end", "reward": reward}))
        self._process.setup_allowance = min(self._process.setup_allowance, SETTLING_SECONDS)
        self._wait_until_idle("read end")

    def _observe(self, state: object) -> object:
        try:
            return self._game.observe(state, self._seat).tolist()
        except NotImplementedError:
            return None

    def _wait_until_idle(self, task: str) -> None:
        """``start`` and ``end`` have no answer, so wait until the program has read them and blocks again."""
        self._read_time = inf
        self._process.wait_for_setup(self._poll_idle, task)

    def _poll_idle(self) -> bool | None:
        self._channel.flush()
        for _ in range(20):
            self._refuse_unrequested_output()
            if self._channel.is_drained():
                self._read_time = min(self._read_time, perf_counter())
                self._process.tree.refresh()
                if self._process.tree.is_idle() or perf_counter() > self._read_time + SETTLING_SECONDS:
                    return True
            sleep(0.0005)
        return None

    def _refuse_unrequested_output(self) -> None:
        if output := self._channel.peek():
            details = (
                f"wrote {quote_output(output)} to standard output without being asked; log to standard error"
            )
            raise self._process.forfeit(Termination.ILLEGAL, details)
