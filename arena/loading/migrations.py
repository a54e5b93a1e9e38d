"""Loads pickles that released versions stored in a run's ``sources/``."""

import io
import pickle

RENAMED_GLOBALS = {
    # Format 1.
    "arena.agents.alphabeta:AlphaBeta": "arena.agents.depth_limited.alphabeta:AlphaBeta",
    "arena.agents.maxn:MaxN": "arena.agents.depth_limited.maxn:MaxN",
    "arena.agents.mcts:MonteCarlo": "arena.agents.mcts.agent:MonteCarlo",
    "arena.agents.minimax:Expectimax": "arena.agents.depth_limited.minimax:Expectimax",
    "arena.agents.minimax:Minimax": "arena.agents.depth_limited.minimax:Minimax",
    "arena.agents.solver:Solver": "arena.agents.solver.agent:Solver",
    "arena.agents.thinker:_Shelf": "builtins:dict",  # An empty cache, which nothing reads.
    "arena.agents.uniform:Random": "arena.agents.uniform_random:Random",
    "arena.core.agent:OutOfTimeError": "arena.errors:OutOfTimeError",
    "arena.core.agent:UnsolvedError": "arena.errors:UnsolvedError",
    "arena.core.errors:ArenaError": "arena.errors:ArenaError",
    "arena.core.errors:GameError": "arena.errors:GameError",
    "arena.core.errors:InputError": "arena.errors:InputError",
    "arena.core.game:ScoreFeatures": "arena.core.search_hints:ScoreFeatures",
    "arena.core.game:Tile": "arena.core.display:Tile",
    "arena.core.knowledge:Book": "arena.artifacts.book:Book",
    "arena.core.knowledge:Entry": "arena.artifacts.book:BookEntry",
    "arena.core.knowledge:Weights": "arena.artifacts.weights:Weights",
    "arena.core.making:make_agent": "arena.loading.factory:make_agent",
    "arena.core.making:make_game": "arena.loading.factory:make_game",
    "arena.core.modules:UserPackage": "arena.loading.importer:UserPackage",
    "arena.core.options:construct": "arena.loading.options:call_with_options",
    "arena.core.pickling:_itself": "arena.loading.pickling:_identity",
    "arena.core.pickling:_sentinel": "arena.loading.pickling:_create_sentinel",
    "arena.core.pickling:_with_cache": "arena.loading.pickling:_wrap_with_lru_cache",
    "arena.core.policies:Policy": "arena.adapters.policy:Policy",
    "arena.core.registry:Registry": "arena.loading.registry:Registry",
    "arena.core.turns:Turn": "arena.adapters.turn:Turn",
    "arena.core.turns:UserAgent": "arena.adapters.user_agent:UserAgent",
    "arena.core.watched:WatchedGame": "arena.adapters.counting_game:NodeCountingGame",
    "arena.duelling:duel": "arena.experiments.sprt_match:duel",
    "arena.games.chase.characters.agent:Characters": "arena.games.characters.agent:Characters",
    "arena.games.chase.characters.chance:FilteredChoice": "arena.games.characters.noise:FilteredChoice",
    "arena.games.chase.characters.machine:Machine": "arena.games.characters.state_machine:Machine",
    "arena.games.chase.characters.machine:Mind": "arena.games.characters.machine_instance:MachineInstance",
    "arena.games.chase.characters.machine:Mode": "arena.games.characters.state_machine:Mode",
    "arena.games.chase.characters.machine:Transition": "arena.games.characters.state_machine:Transition",
    "arena.games.chase.characters.reading:load_machine": "arena.games.characters.toml_loader:load_machine",
    "arena.games.openspiel.bots:OpenSpielBot": "arena.games.openspiel.bot_adapter:OpenSpielBot",
    "arena.games.openspiel.rules:OpenSpiel": "arena.games.openspiel.game_adapter:OpenSpiel",
    "arena.games.openspiel.rules:SpielState": "arena.games.openspiel.state:SpielState",
    "arena.games.othello:Features": "arena.games.othello.features:Features",
    "arena.games.othello:Othello": "arena.games.othello.rules:Othello",
    "arena.games.othello:State": "arena.games.othello.board:State",
    "arena.paths.files:Scenario": "arena.paths.map_files:Scenario",
    "arena.paths.files:load_grid": "arena.paths.map_files:load_grid",
    "arena.paths.files:load_scenarios": "arena.paths.map_files:load_scenarios",
    "arena.paths.finding:Route": "arena.paths.queries:Route",
    "arena.paths.finding:count_shortest_paths": "arena.paths.queries:count_shortest_paths",
    "arena.paths.finding:distance_field": "arena.paths.queries:distance_field",
    "arena.paths.finding:find_path": "arena.paths.queries:find_path",
}
"""The current ``module:name`` of each class or function that a released version pickled under another."""


class _MigratingUnpickler(pickle.Unpickler):
    def find_class(self, module_name: str, name: str) -> object:
        reference = f"{module_name}:{name}"
        return super().find_class(*RENAMED_GLOBALS.get(reference, reference).split(":"))


def load_pickle(data: bytes) -> object:
    """Unpickle `data`, which this or any released version wrote."""
    return _MigratingUnpickler(io.BytesIO(data)).load()
