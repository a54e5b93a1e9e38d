"""Specs and files that describe a UCI engine."""

import pytest

from arena.errors import InputError
from arena.loading.descriptor import create_descriptor
from arena.loading.engines import EngineSettings
from arena.loading.registry import AGENTS
from arena.loading.sweeps import expand_sweeps


def test_option_names_hold_spaces_and_are_swept():
    specs = expand_sweeps(
        "sf=uci:command=/usr/games/sf,nodes=9,option.Mobility (End Game)=1..2,option.Hash=4"
    )
    descriptors = [create_descriptor(spec, AGENTS) for spec in specs]
    assert [each.name for each in descriptors] == [f"sf:option.Mobility (End Game)={n}" for n in (1, 2)]
    assert descriptors[1].engine == EngineSettings(9, options={"Mobility (End Game)": "2", "Hash": "4"})
    assert (descriptors[1].command, descriptors[1].main_files) == (["/usr/games/sf"], [])


def test_a_directory_names_its_protocol(write_file):
    write_file("sf/agent.toml", 'command = "sf"\nprotocol = "UCI"\ntime = 1\n[option]\n"Skill Level" = 3\n')
    assert create_descriptor("sf", AGENTS).engine == EngineSettings(time=1, options={"Skill Level": "3"})
    write_file("sf/agent.toml", 'command = "sf"\ndepth = 3\n')
    with pytest.raises(InputError, match='need protocol = "uci"'):
        create_descriptor("sf", AGENTS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("nodes=0", "nodes must be from 1"),
        ("time=nan", "time must be from"),
        ("dept=3", "did you mean 'depth'"),
        ("option.Book=a\nquit", "line break"),
        ("option.Book=a\rquit", "line break"),
        ("option.Hash=1,option.hash=2", "given twice"),
    ],
)
def test_invalid_spec_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        create_descriptor(f"uci:command=sf,{options}", AGENTS)
