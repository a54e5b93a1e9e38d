"""Trains MaskablePPO at Connect Four, then ranks it against the built-ins: python examples/train_ppo.py

It needs `pip install sb3-contrib`.
"""

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import arena

TRAINING_STEPS = 500_000


def create_env_factory(seat, level):
    return lambda: gymnasium.make("arena/Connect4-v0", seat=seat, opponent=f"alphabeta:level={level}")


environments = DummyVecEnv(
    [create_env_factory(seat, level) for seat in (0, 1) for level in (1, 2, 3, 4) for _ in range(2)]
)
model = MaskablePPO(
    "MlpPolicy", environments, n_steps=256, batch_size=512, policy_kwargs={"net_arch": [128, 128]}, seed=0
)
model.learn(TRAINING_STEPS)

opponents = ["random", "alphabeta:level=2", "alphabeta:level=4", "mcts"]
print(arena.run("connect4", [("ppo", model), *opponents], rounds=100, opening=2))
