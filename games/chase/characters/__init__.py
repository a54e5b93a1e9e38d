"""Classic game AI for the chase: its view and behaviours, and the machines and agent that use them."""

from ...characters import Characters, Machine, Mode, Transition, load_machine
from .view import View

__all__ = ["Characters", "Machine", "Mode", "Transition", "View", "load_machine"]
