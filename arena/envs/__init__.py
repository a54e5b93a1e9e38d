"""Every game as a reinforcement-learning environment."""

from typing import Any

_GAMES_BY_ENV_NAME = {
    "TicTacToe": "tictactoe",
    "Nim": "nim",
    "Chase": "chase",
    "Pursuit": "pursuit",
    "Connect4": "connect4",
    "Pig": "pig",
    "Othello": "othello",
    "Kalah": "kalah",
    "Chess": "chess",
    "Checkers": "checkers",
    "Gomoku": "gomoku",
    "Hex": "hex",
    "2048": "2048",
    "Kuhn": "kuhn",
    "Leduc": "leduc",
    "LiarsDice": "liars_dice",
    "RPS": "rps",
    "PrisonersDilemma": "prisoners_dilemma",
}


def register_environments() -> None:
    """Register ``arena/NAME-v0`` for each built-in game, and ``arena/Game-v0``, which takes any ``game=``."""
    import gymnasium

    for name in (*_GAMES_BY_ENV_NAME, "Game"):
        if f"arena/{name}-v0" not in gymnasium.registry:
            gymnasium.register(
                f"arena/{name}-v0",
                f"{__name__}.gymnasium_env:GameEnv",
                vector_entry_point=f"{__name__}.vector_env:GameVectorEnv",
                kwargs={"game": _GAMES_BY_ENV_NAME[name]} if name in _GAMES_BY_ENV_NAME else {},
            )


def aec_env(game: object, render_mode: str | None = None, **options: object) -> Any:
    """A game as a PettingZoo AEC environment.

    Args:
        game: A spec, or a `Game` class or object.
        render_mode: ``"ansi"``, ``"rgb_array"`` or None.
        **options: The game's options.

    Returns:
        An ``AECEnv`` whose agents are ``player_0``, ``player_1`` and so on.

    Raises:
        InputError: An argument is invalid, or PettingZoo is not installed.
    """
    from .pettingzoo_env import GameAEC

    return GameAEC(game, render_mode, **options)
