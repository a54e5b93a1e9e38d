"""Integer arithmetic wraps in compiled code, even where LLVM knows some of the operands."""

import arena

SOURCE = """
from dataclasses import dataclass, replace

import arena

COST_AND_DAMAGE = {0: (0, 1), 1: (2, 5), 2: (1, 0), 3: (-2, 0)}

@dataclass(frozen=True)
class Fighter:
    health: int = 12
    mana: int = 2
    shield: bool = False

@dataclass(frozen=True)
class State:
    fighters: tuple[Fighter, Fighter] = (Fighter(), Fighter())
    turn: int = 0
    ply: int = 0

class Combat(arena.Game):
    compiled = True
    action_count = 4

    def initial(self):
        return State()

    def player(self, state):
        return state.turn

    def actions(self, state):
        mana = state.fighters[state.turn].mana
        return [action for action, (cost, _) in COST_AND_DAMAGE.items() if cost <= mana]

    def play(self, state, action):
        own, other = state.fighters[state.turn], state.fighters[1 - state.turn]
        cost, damage = COST_AND_DAMAGE[action]
        if other.shield:
            damage //= 2
        own = replace(own, mana=min(6, own.mana - cost), shield=action == 2)
        other = replace(other, health=other.health - damage)
        fighters = (other, own) if state.turn else (own, other)
        return replace(state, fighters=fighters, turn=state.turn ^ 1, ply=state.ply + 1)

    def is_over(self, state):
        return state.ply >= 30 or not all(fighter.health > 0 for fighter in state.fighters)

    def reward(self, state, seat):
        return (state.fighters[seat].health > 0) - (state.fighters[1 - seat].health > 0)

    def score(self, state, seat):
        return (state.fighters[seat].health - state.fighters[1 - seat].health) / 8
"""


def test_default_key_gives_the_same_search_when_compiled(write_file):
    write_file("combat.py", SOURCE)
    game, agent = arena.make_game("combat.py"), arena.make_agent("alphabeta:depth=5")
    state = game.play(game.initial(), 3)
    assert agent.decide(game, state) == agent.decide(game.interpreted(), state)
