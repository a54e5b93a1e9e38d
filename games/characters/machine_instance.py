"""Runs one character's machine for one game."""

import random
from typing import NamedTuple

from .decision_tree import Branch, RandomBranch, Tree
from .domain import CharacterView, Memory
from .leaf import Leaf
from .noise import FilteredChoice, sample_reaction_delay
from .state_machine import Machine


class _HeldChoice(NamedTuple):
    child: str
    expiry_time: int


class MachineInstance:
    """The current mode, timers and memory of one character's machine in one game."""

    def __init__(self, machine: Machine, label: str, seed: int) -> None:
        self.machine, self.label, self.rng = machine, label, random.Random(seed)
        self.memory: Memory = {}
        self._target_choosers: dict[tuple[str, int], FilteredChoice[str]] = {}
        self._path: list[str] = []
        self._enter_mode(machine.start)

    def select_leaf(self, view: CharacterView) -> Leaf:
        """Apply at most one transition, then return what the character does in this move."""
        view.time = self._time
        self._apply_transition(view)
        view.time = self._time
        self._time += 1
        body = self.machine.modes[self.mode].body
        return self._descend_tree(body, view) if isinstance(body, Tree) else body

    def format_note(self, max_length: int) -> str:
        """Return the label, the mode and the last path through its tree, less the nodes that do not fit."""
        path = self._path
        for omitted_count in range(len(path) or 1):
            names = [self.mode, *(["..."] if omitted_count else []), *path[omitted_count:]]
            note = f"{self.label}: {' > '.join(names)}"
            if len(note) <= max_length:
                break
        return note

    def _descend_tree(self, tree: Tree, view: CharacterView) -> Leaf:
        self._path = [name := tree.start]
        while not isinstance(node := tree.get_node(name), Leaf):
            if isinstance(node, Branch):
                name = node.yes if tree.conditions[name](view) else node.no
            else:
                name = self._choose_child(name, node)
            self._path.append(name)
        return node

    def _choose_child(self, name: str, node: RandomBranch) -> str:
        if name not in self._held_choices or self._time >= self._held_choices[name].expiry_time:
            (child,) = self.rng.choices(list(node.weights), list(node.weights.values()))
            self._held_choices[name] = _HeldChoice(child, self._time + node.hold)
        return self._held_choices[name].child

    def _apply_transition(self, view: CharacterView) -> None:
        for index, transition in enumerate(self.machine.modes[self.mode].transitions):
            if not self.machine.conditions[self.mode][index](view):
                self._firing_times.pop(index, None)
                continue
            if index not in self._firing_times:
                self._firing_times[index] = self._time + sample_reaction_delay(self.rng, *transition.reaction)
            if self._time >= self._firing_times[index]:
                choose_target = self._target_choosers.setdefault(
                    (self.mode, index), FilteredChoice(transition.targets, self.rng)
                )
                self._enter_mode(choose_target())
                return

    def _enter_mode(self, mode: str) -> None:
        self.mode, self._time = mode, 0
        self._firing_times: dict[int, int] = {}
        self._held_choices: dict[str, _HeldChoice] = {}
        self._path = []
