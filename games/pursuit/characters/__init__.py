"""Steering characters for the pursuit: Reynolds's behaviours, and the view that they act on."""

from . import steering
from .steering import Vehicle
from .view import View

__all__ = ["Vehicle", "View", "steering"]
