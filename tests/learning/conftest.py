import pytest

import arena


@pytest.fixture(scope="session")
def stored_run(tmp_path_factory):
    agents = ["random", "alphabeta:depth=1", "alphabeta:depth=4"]
    return arena.run(
        ["connect4", "tictactoe"],
        agents,
        rounds=60,
        opening=1,
        out=tmp_path_factory.mktemp("stored_run"),
        workers=1,
    )
