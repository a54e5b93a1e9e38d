"""Minimax and expectimax runners against random and pursuing ghosts: python benchmarks/runners.py"""

import tempfile

import arena

if __name__ == "__main__":
    for ghosts in ("random", "characters:ghosts=pack", "characters:ghosts=chase"):
        for runner in ("minimax", "expectimax"):
            with tempfile.TemporaryDirectory() as directory:
                games = arena.run("chase", [runner, ghosts], rounds=200, out=directory, progress=False).games
            runner_rows = games.query("agent == @runner and seat == 0")
            wins, draws, losses = (
                (runner_rows["outcome"] == outcome).sum() for outcome in ("win", "draw", "loss")
            )
            mean_score = runner_rows["score"].mean()
            print(f"| `{runner}` | `{ghosts}` | {wins} | {draws} | {losses} | {mean_score:.0f} |")
