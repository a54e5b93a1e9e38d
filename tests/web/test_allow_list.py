from pathlib import Path

import pytest

from arena.errors import InputError
from arena.loading.options import get_options
from arena.loading.registry import AGENTS, GAMES
from arena.web.allow_list import AGENT_ALLOW_LIST, GAME_ALLOW_LIST
from arena.web.site import Site


@pytest.mark.parametrize(("registry", "allow_list"), [(GAMES, GAME_ALLOW_LIST), (AGENTS, AGENT_ALLOW_LIST)])
def test_allow_list_matches_the_built_in_names_and_options(registry, allow_list):
    assert allow_list.keys() == registry.installed.keys() - {"openspiel"}
    for name, limits in allow_list.items():
        assert limits.keys() <= get_options(registry.load_definition(name)).keys()


@pytest.mark.parametrize(
    "text",
    [
        *("", "game.py", "game.py:size=3", "nim::Nim", "../nim", "openspiel:name=go", "nim:heap"),
        *("chase:maze=maze.lay", "pursuit:map=map.geojson", "hex:size=20", "nim:heap=1e9", "nim:heap=x"),
    ],
)
def test_games_outside_the_allow_list_are_refused(text):
    with pytest.raises(InputError):
        Site().resolve_game(text)


@pytest.mark.parametrize(
    "text",
    [
        *("bot.py", "label=bot.py", "program:command=true", "uci:command=true", "openspiel", "level=11"),
        *("alphabeta:weights=w.json", "alphabeta:weights.a=1", "minimax:evaluation=f", "mcts:book=b.json"),
        *("cfr:policy=p.json", "characters:runner=r.toml", "solver:table_size=9", "mcts:tree_size=9"),
        *("mcts:time=nan", "mcts:time=inf", "minimax:depth=1..5", "minimax:depth=1|2", "minimax:depth=²"),
    ],
)
def test_agents_outside_the_allow_list_are_refused(text):
    with pytest.raises(InputError):
        Site().resolve_agent(text)


def test_allowed_options_reach_the_instance():
    assert Site().resolve_game("hex:size=19").make_game().size == 19
    assert Site().resolve_agent("level=3").make_agent().level == 3
    assert Site().resolve_agent("mcts:time=0.5,ties=first").make_agent().time == 0.5


def test_files_in_the_working_directory_replace_no_built_in_name():
    for name in ("chase", "pursuit", "small", "random", "open", "characters", "forager", "pack", "astar"):
        Path(name).write_text("invalid")
    for text in ("chase:maze=small", "chase:maze=random", "pursuit:map=open"):
        game, agent = Site().resolve_game(text), Site().resolve_agent("characters")
        agent.make_agent().prepare(game.make_game().variant(0).interpreted())
        assert game.files == agent.files == {}
