"""The messages between the referee and a Python agent's process. Decoding validates each response."""

from typing import Annotated

import msgspec
from msgspec import Meta

from ..adapters.user_agent import MAX_REPORTED_COUNT
from ..core.agent import Clock
from ..match.forfeits import NON_FORFEIT_TERMINATIONS, Termination
from ..match.player import UNKNOWN

MAX_RESPONSE_BYTES = 2**20

type Count = Annotated[int, Meta(ge=UNKNOWN, lt=MAX_REPORTED_COUNT)]


class Message(msgspec.Struct, array_like=True, tag=True):
    pass


class StartGame(Message):
    member: str
    keep_state: bool
    game_index: int
    variant_seed: int
    seat: int
    agent_seed: int
    start_position: str | None = None


class NewActions(Message):
    """The actions and chance outcomes since the previous request, in a game of perfect information."""

    actions: list[int]


class MaskedPosition(Message):
    encoded_state: bytes
    history: list[int | None]


class RequestMove(Message):
    position: NewActions | MaskedPosition
    seed: int
    clock: Clock
    start: StartGame | None = None
    """To be handled first, for an agent that has no set-up and so can save a round trip."""


class EndGame(Message):
    reward: float


class WarmUp(Message):
    """Start a game with fixed seeds, move in it for `seconds`, and list the libraries imported."""

    start: StartGame
    seconds: float
    clock: Clock
    compiles_rules: bool = False


class ListAgents(Message):
    pass


class ValidateAgent(Message):
    member: str
    name: str


class QueryProbabilities(Message):
    member: str
    game_index: int
    lines: list[list[int]]


class CallFunction(Message):
    """Run one of Arena's functions where the user's code that it calls can be stopped."""

    pickled_call: bytes


class Continue(Message):
    """Acknowledges `StopwatchChanged`."""


class Done(Message):
    result: msgspec.Raw = msgspec.Raw(msgspec.msgpack.encode(None))


class Moved(Message):
    """It carries no time, since only the referee measures that."""

    action: int
    nodes: Count
    depth: Count
    value: float
    note: str | None
    counted_nodes: Count
    used_builtin_search: bool
    used_compiled_rules: bool = False
    principal_variation: tuple[int, ...] = ()


class StopwatchChanged(Message):
    """An import or a compilation begins or ends. The process waits for `Continue`."""

    is_paused: bool


class InputRefused(Message):
    message: str


class Forfeited(Message):
    termination: Termination
    details: str
    candidate_action_sequences: list[list[int]]
    called_observe: bool

    def __post_init__(self) -> None:
        if self.termination in NON_FORFEIT_TERMINATIONS:
            raise ValueError("a forfeit needs a cause")


type Request = (
    StartGame
    | RequestMove
    | EndGame
    | WarmUp
    | ListAgents
    | ValidateAgent
    | QueryProbabilities
    | CallFunction
    | Continue
)
type Response = Done | Moved | StopwatchChanged | InputRefused | Forfeited

REQUEST_DECODER: msgspec.msgpack.Decoder[Request] = msgspec.msgpack.Decoder(Request)
RESPONSE_DECODER: msgspec.msgpack.Decoder[Response] = msgspec.msgpack.Decoder(Response)
