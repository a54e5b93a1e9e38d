import pytest


@pytest.mark.parametrize("imports", ["arena, gymnasium", "gymnasium, arena"])
def test_environments_are_registered_in_either_import_order(run_python, imports):
    program = f"import {imports}; print(gymnasium.spec('arena/Connect4-v0').kwargs)"
    assert run_python("-c", program).strip() == "{'game': 'connect4'}"
