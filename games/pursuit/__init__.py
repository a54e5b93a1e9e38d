"""The pursuit: a fast chaser and an agile evader steer among polygon obstacles."""

from .rules import Pursuit
from .state import CHASER, EVADER, UNIT, Body, State, get_position

__all__ = ["CHASER", "EVADER", "UNIT", "Body", "Pursuit", "State", "get_position"]
