"""An Arena game, starting from a given state, as a ``pyspiel.Game``."""

from typing import NamedTuple

import pyspiel

from arena.core.game import Game

MAX_GAME_PLIES = 10**6


class PyspielGame[State](pyspiel.Game):  # type: ignore[misc]
    def __init__(self, game: Game[State], start: State) -> None:
        zero_sum = game.zero_sum and game.seats == 2
        game_type = pyspiel.GameType(
            short_name="arena",
            long_name="Arena",
            dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
            chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC
            if game.chance
            else pyspiel.GameType.ChanceMode.DETERMINISTIC,
            information=pyspiel.GameType.Information.PERFECT_INFORMATION,
            utility=pyspiel.GameType.Utility.ZERO_SUM if zero_sum else pyspiel.GameType.Utility.GENERAL_SUM,
            reward_model=pyspiel.GameType.RewardModel.TERMINAL,
            max_num_players=game.seats,
            min_num_players=game.seats,
            provides_information_state_string=False,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        game_info = pyspiel.GameInfo(
            num_distinct_actions=game.action_count,
            max_chance_outcomes=game.action_count if game.chance else 0,
            num_players=game.seats,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=MAX_GAME_PLIES,
        )
        super().__init__(game_type, game_info, {})
        self.start = _Position(game, start)

    def new_initial_state(self) -> PyspielState[State]:
        return PyspielState(self)


class _Position[State](NamedTuple):
    game: Game[State]
    state: State

    def __deepcopy__(self, memo: dict[int, object]) -> _Position[State]:
        return self  # OpenSpiel clones a state by deep-copying its attributes; these are immutable.


class PyspielState[State](pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: PyspielGame[State]) -> None:
        super().__init__(game)
        self.position = game.start

    def current_player(self) -> int:
        game, state = self.position
        return int(pyspiel.PlayerId.TERMINAL if game.is_over(state) else game.player(state))

    def _legal_actions(self, player: int) -> list[int]:
        game, state = self.position
        return sorted(game.actions(state))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        game, state = self.position
        return list(game.chances(state))

    def _apply_action(self, action: int) -> None:
        game, state = self.position
        self.position = _Position(game, game.play(state, action))

    def _action_to_string(self, player: int, action: int) -> str:
        return str(action)

    def is_terminal(self) -> bool:
        game, state = self.position
        return bool(game.is_over(state))

    def returns(self) -> list[float]:
        game, state = self.position
        return [game.reward(state, seat) if game.is_over(state) else 0 for seat in range(game.seats)]

    def __str__(self) -> str:
        game, state = self.position
        return game.render(state)
