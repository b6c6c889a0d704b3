"""Runs afteraction's triage and regression suite on Ray.

Ray schedules and retries. The game's own program does each shard, and merges their results.
"""

from .game import Game, GameError
from .jobs import Result, run_cases, triage

__all__ = ["Game", "GameError", "Result", "run_cases", "triage"]
