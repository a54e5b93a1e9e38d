"""The messages between the referee and an agent's template process."""

from enum import Enum, auto

import msgspec

from ..loading.descriptor import Descriptor
from .protocol import InputRefused, Message
from .settings import IsolationSettings


class Purpose(Enum):
    """Why a process is forked. Only one that learns nothing of the run may write files that outlast it."""

    GAME = auto()
    PREPARATION = auto()
    """It may write the agent's kernel cache."""
    BUILD = auto()
    """It may write the copy of the agent's files."""


class Configure(Message):
    agent: Descriptor
    games: list[Descriptor]
    settings: IsolationSettings
    cache_directory: str
    """The agent's own kernel cache."""


class Fork(Message):
    """It is answered outside the channel, with the new process's id and a socket to it."""

    purpose: Purpose
    is_in_place: bool = False
    """The template answers `Ready` and becomes the agent's process."""


class Reap(Message):
    pass


class ImportLibraries(Message):
    module_names: list[str]


class Ready(Message):
    exit_code: int = 0
    """Of the process that `Reap` waited for."""


type TemplateRequest = Configure | Fork | Reap | ImportLibraries
type TemplateResponse = Ready | InputRefused

TEMPLATE_REQUEST_DECODER: msgspec.msgpack.Decoder[TemplateRequest] = msgspec.msgpack.Decoder(TemplateRequest)
TEMPLATE_RESPONSE_DECODER: msgspec.msgpack.Decoder[TemplateResponse] = msgspec.msgpack.Decoder(
    TemplateResponse
)
