"""The command line. It joins the cluster at RAY_ADDRESS, or else as `ray.init` chooses."""

import argparse
import json
import logging
import os
import sys

import ray

from .game import Game, GameError
from .jobs import MINIMIZE_SECONDS, SHARDS, run_cases, triage


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("afteraction-ray", description="Spreads a game's command over Ray.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, source in [("triage", "a folder of recordings, or s3://BUCKET/PREFIX"), ("test", "the cases")]:
        command = commands.add_parser(name, epilog="Other flags go to the game.", allow_abbrev=False)
        command.add_argument("program", help="the game's program, at the same path on every node")
        command.add_argument("source", help=source)
        command.add_argument("-o", "--out", default=f"{name}-report", help="the folder of the report")
        command.add_argument("--shards", type=int, default=SHARDS, help="how many tasks there are")
        command.add_argument("--jobs", type=int, default=1, help="how many cores each takes")
    shrinking = "shrink each group's example for this many seconds at most"
    commands.choices["triage"].add_argument("--minimize", type=int, default=MINIMIZE_SECONDS, help=shrinking)
    return parser


def main() -> int:
    asked, flags = _parser().parse_known_args()
    # The report has the same as JSON, and only the last of the game's runs is heard.
    game = Game(asked.program, [flag for flag in flags if flag != "--json"])
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(include_dashboard=False, logging_level=logging.WARNING)
        if asked.command == "triage":
            result = triage(
                game, asked.source, asked.out, shards=asked.shards, cpus=asked.jobs, minimize=asked.minimize
            )
        else:
            result = run_cases(game, asked.source, asked.out, shards=asked.shards, cpus=asked.jobs)
    except (GameError, OSError, ray.exceptions.RayError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(json.dumps(result.report) if "--json" in flags else result.text.rstrip())
    return result.exit_code


if __name__ == "__main__":
    sys.exit(main())
