"""The two jobs that can be spread over a cluster."""

import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .game import OUTCOMES, Game
from .shards import run_shards

SHARDS = 16
MINIMIZE_SECONDS = 60


@dataclass(frozen=True)
class Result:
    """What the same command gives on one machine."""

    exit_code: int
    text: str
    report: dict[str, Any]
    """The report's `triage.json` or `results.json`."""

    @property
    def outcome(self) -> str:
        """`same`, `different` or `incomplete`."""
        return OUTCOMES[self.exit_code]


def triage(
    game: Game,
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    shards: int = SHARDS,
    cpus: int = 1,
    minimize: int = MINIMIZE_SECONDS,
) -> Result:
    """Triages a folder that every node can read, or an `s3://` address, with `cpus` cores for each shard.

    The shards stay in `OUT.shards`, so another run with as many does only what is new.
    """
    report = game.folder / out
    home = report.with_name(f"{report.name}.shards")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    command = ["triage", os.fspath(source)]
    folders = run_shards(game, [*command, *game.flags, "--minimize", "0"], home, shards, cpus)
    merge = ["report", *map(os.fspath, folders), "--output", os.fspath(out)]
    game.run(*merge)
    # Only now is each bug's best example known. This run finds every replay done, and shrinks just those.
    flags = [flag for flag in game.flags if flag != "--rerun"]
    ended = game.run(*command, *flags, "--minimize", str(minimize), "--out", out)
    results = report / "triage.json"
    if json.loads(results.read_bytes())["replayed"] == 0:
        # A merge keeps those examples, and counts what the shards have replayed.
        ended = game.run(*merge)
    return Result(ended.returncode, ended.stdout, json.loads(results.read_bytes()))


def run_cases(
    game: Game,
    cases: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    shards: int = SHARDS,
    cpus: int = 1,
) -> Result:
    """Runs the regression suite in a folder that every node can read, with `cpus` cores for each shard."""
    command = ["test", os.fspath(cases), *game.flags]
    # The game refuses a shard without cases.
    names = json.loads(game.run(*command, "--list", "--json").stdout)["cases"]
    with tempfile.TemporaryDirectory() as home:
        folders = run_shards(game, command, Path(home), min(shards, len(names)), cpus)
        ended = game.run("report", *folders, "--output", out)
    report = json.loads((game.folder / out / "results.json").read_bytes())
    return Result(ended.returncode, ended.stdout, report)
