from pathlib import Path

from PIL import Image


def test_replay_command_prints_states_and_writes_a_gif(results, run_cli):
    (replay,) = results.replays([0])
    assert replay.game.render(replay.states[-1]) in run_cli("replay", str(results.directory), "0").stdout
    run_cli("replay", str(results.directory), "0", "--gif", "game.gif")
    with Image.open(Path("game.gif")) as animation:
        assert animation.n_frames == len(replay.states)
    assert "no game 999" in run_cli("replay", str(results.directory), "999").stderr


def test_play_command_supports_hint_and_undo(run_cli):
    user_input = "9\nundo\n0\nundo\nhint\n4\n" + "".join(f"{cell}\n" for cell in range(9))
    text = run_cli("play", "tictactoe", "minimax", "--seed", "1", input=user_input).stdout
    assert all(
        part in text for part in ("9 is not legal", "nothing to take back", "Taken back", "Try ", "nodes")
    )
    assert text.count(". . .\n. . .\n. . .") == 3
    assert text.rstrip().endswith(("You lose.", "It is a draw."))
