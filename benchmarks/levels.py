"""Each difficulty level against the one below: python benchmarks/levels.py"""

import tempfile

import arena

if __name__ == "__main__":
    for game in ("connect4", "othello"):
        scores = []
        for level in range(2, 11):
            agents = [f"level={level}", f"level={level - 1}"]
            rounds = 200 if level < 8 or game == "connect4" else 40
            with tempfile.TemporaryDirectory() as directory:
                standings = arena.run(
                    game, agents, rounds=rounds, opening=2, out=directory, progress=False
                ).standings()
            row = standings.set_index("agent").loc[agents[0]]
            scores.append(f"{row['score_rate']:.0%} ({row['score_rate_low']:.0%})")
        print(f"| {game} | {' | '.join(scores)} |")
