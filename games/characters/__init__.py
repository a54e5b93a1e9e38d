"""Classic game AI: state machines, decision trees, and the agent that plays them in any `Domain`."""

from .agent import Characters
from .decision_tree import Branch, RandomBranch, Tree
from .leaf import Leaf
from .state_machine import Machine, Mode, Transition
from .toml_loader import load_machine, load_tree

__all__ = [
    "Branch",
    "Characters",
    "Leaf",
    "Machine",
    "Mode",
    "RandomBranch",
    "Transition",
    "Tree",
    "load_machine",
    "load_tree",
]
