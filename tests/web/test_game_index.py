import itertools

import numpy as np
import pytest

import arena
from arena.report.redaction import AnonymousRedactor, Redactor
from arena.web.game_index import GameFilter, GameIndex, GameIndexCache


def select_ids(index, start=0, stop=10**6, **conditions):
    rows = index.drop_duplicate_games(index.select_rows(GameFilter(**conditions)))
    return [index.summarize_game(row).public_id for row in index.select_page(rows, start, stop)]


def test_every_filter_agrees_with_pandas(results):
    index, games = GameIndex(results.archive, Redactor()), results.games
    games = games.assign(forfeit=games["error"].notna())
    columns = ["game", "agent", "opponent", "outcome", "forfeit"]
    for values in itertools.product(*({"", *filter(None, games[name])} for name in columns)):
        conditions = {name: value for name, value in zip(columns, values, strict=True) if value}
        is_match = np.ones(len(games), bool)
        for name, value in conditions.items():
            is_match &= games[name].to_numpy() == value
        assert select_ids(index, **conditions) == sorted(set(games["game_id"][is_match])), conditions


@pytest.mark.parametrize("page_size", [1, 4, 50])
def test_anonymous_pages_list_each_game_once_in_order_of_public_id(results, page_size):
    redactor, game_count = AnonymousRedactor(), results.archive.game_count
    index = GameIndex(results.archive, redactor)
    pages = [select_ids(index, start, start + page_size) for start in range(0, game_count + 1, page_size)]
    public_ids = list(itertools.chain.from_iterable(pages))
    stored_ids = list(map(redactor.get_stored_id, public_ids))
    assert public_ids == sorted(public_ids)
    assert sorted(stored_ids) == list(range(game_count)) != stored_ids


def test_the_index_follows_a_run_that_grows_and_is_revised(tmp_path):
    cache = GameIndexCache(Redactor())
    cache.get_index(arena.run("tictactoe", ["a=random", "b=random", "c=random"], rounds=1, out=tmp_path))
    for changes in ({"rounds": 2}, {"remove": ["a"]}):
        results = arena.resume(tmp_path, **changes)
        index, games = cache.get_index(results), results.games
        expected_ids = games.query("agent == 'b' and outcome == 'win'")["game_id"].tolist()
        assert select_ids(index, agent="b", outcome="win") == expected_ids
        assert len(select_ids(index)) == len(games) // 2
