import os

import pytest

SEARCH_SCRIPT = """
import os, sys
import arena
from arena.compiler.backend import prepare_for_fork
from numba.core import event

game = arena.make_game("tictactoe")
agent = arena.make_agent("minimax:depth=2")
if sys.argv[1] == "fork":
    prepare_for_fork()
    if os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
imported_modules = set(sys.modules)
with event.install_recorder("numba:compile") as compilations:
    print(agent.decide(game, game.initial()))
print(len(compilations.buffer), sorted(set(sys.modules) - imported_modules))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")
def test_fork_loads_the_kernel_of_an_unprepared_process_without_imports(run_python):
    expected_decision = run_python("-c", SEARCH_SCRIPT, "plain").splitlines()[0]
    assert run_python("-c", SEARCH_SCRIPT, "fork").splitlines() == [expected_decision, "0 []"]
