def act(turn):
    for action in turn.actions:
        if turn.game.is_over(turn.game.play(turn.state, action)):
            return action
    return turn.rng.choice(turn.actions)
