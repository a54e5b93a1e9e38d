"""The PGN tags that export and import share."""

from ..match.forfeits import Termination

PLAYER_TAGS = ("White", "Black")
SEED_TAG = "ArenaSeed"
FAULT_TAG = "ArenaFault"
"""The `termination` of a forfeited game, since the standard tag has one value for several faults."""

TERMINATION_VALUES = {
    Termination.FINISHED: "normal",
    Termination.ADJUDICATED: "adjudication",
    Termination.TIMEOUT: "time forfeit",
    Termination.ILLEGAL: "rules infraction",
    Termination.ERROR: "abandoned",
    Termination.MEMORY: "abandoned",
    Termination.CRASH: "abandoned",
}
"""The standard's value of the ``Termination`` tag for each `termination`."""
