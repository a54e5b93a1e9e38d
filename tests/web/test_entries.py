import pytest

from arena.errors import InputError
from arena.tournament.config import TournamentConfig
from arena.web.entries import load_extra_agents, load_extra_games
from arena.web.site import Site


def test_agent_file_is_isolated_and_leaves_the_built_in_name(write_file):
    path = write_file("mine/minimax.py", "def act(turn):\n    return turn.actions[0]\n")
    site = Site(agents=load_extra_agents([path, "random"], TournamentConfig()))
    assert list(site.agents) == ["mine/minimax", "random"]
    assert site.resolve_agent("mine/minimax").isolated
    assert site.resolve_agent("minimax").target == "minimax"


def test_command_line_is_exempt_from_the_allow_list(repository):
    specs = ["hex:size=25", str(repository / "examples/domineering.py")]
    site = Site(games=load_extra_games(specs, TournamentConfig()))
    assert site.list_game_names()[:2] == ["hex:size=25", "domineering"]
    assert site.resolve_game("hex:size=25").make_game().size == 25


def test_invalid_game_is_reported_at_start_up():
    with pytest.raises(InputError, match="did you mean 'connect4'"):
        load_extra_games(["conect4"], TournamentConfig())
