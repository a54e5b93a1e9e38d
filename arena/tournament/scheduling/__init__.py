"""Tournament formats, game ids and seeds."""

from .baselines import Baselines
from .format import TournamentFormat
from .gauntlet import Gauntlet
from .knockout import Knockout
from .ladder import Ladder
from .round_robin import RoundRobin
from .swiss import Swiss

FORMATS: dict[str, TournamentFormat] = {
    "round-robin": RoundRobin(),
    "gauntlet": Gauntlet(),
    "swiss": Swiss(),
    "knockout": Knockout(),
    "baselines": Baselines(),
    "ladder": Ladder(),
}
