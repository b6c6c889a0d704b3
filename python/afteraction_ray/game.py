"""Runs one command of a game's program."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

OUTCOMES = {0: "same", 1: "different", 3: "incomplete"}
# A hang-up, Ctrl-C, a kill, and a request to end. The program may wind down first, and add 128.
_STOPS = (1, 2, 9, 15)


class GameError(Exception):
    """The game's program has refused a command, or cannot be run."""


class StoppedError(GameError):
    """The program was ended from outside, so another try may do better."""


@dataclass(frozen=True)
class Game:
    """A game that is built with `launch`. Every node needs the same build and its folder at the same paths."""

    program: str | os.PathLike[str]
    flags: Sequence[str] = ()
    """Flags for each run of the game, such as `--set` and `--only`."""
    folder: Path = field(default_factory=Path.cwd)
    """Where it runs, and what relative paths start from."""

    def run(self, *arguments: str | os.PathLike[str]) -> subprocess.CompletedProcess[str]:
        """Returns once the command has a verdict, whichever that is."""
        command = [os.fspath(word) for word in (self.program, *arguments)]
        try:
            ended = subprocess.run(
                command,
                check=False,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            remedy = "every node needs the program and its folder at the same paths"
            raise GameError(f"cannot run {command[0]!r}: {error}; {remedy}") from error
        if -ended.returncode in _STOPS or ended.returncode - 128 in _STOPS:
            raise StoppedError(f"{command[0]!r} was ended from outside, with status {ended.returncode}")
        if ended.returncode not in OUTCOMES:
            said = ended.stderr.strip().removeprefix("error: ")
            raise GameError(said or f"{command[0]!r} has ended with status {ended.returncode}")
        return ended
