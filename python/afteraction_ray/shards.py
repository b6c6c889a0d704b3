"""Deals the shards of one command out to Ray, and brings their report folders home.

A folder travels as an archive through Ray's object store, so nodes need no shared disk to write to.
"""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import ray

from .game import Game, GameError, StoppedError


def _pack(folder: Path) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        return Path(shutil.make_archive(f"{scratch}/shard", "zip", folder)).read_bytes()


def _unpack(archive: bytes, folder: Path) -> None:
    """Replaces the folder only once all of the new one is there."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        packed = Path(scratch, "shard.zip")
        packed.write_bytes(archive)
        unpacked = Path(scratch, "shard")
        shutil.unpack_archive(packed, unpacked)
        if folder.exists():
            shutil.rmtree(folder)
        unpacked.rename(folder)


def _run_shard(game: Game, arguments: Sequence[str], earlier: bytes | None) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        if earlier is not None:
            _unpack(earlier, out)
        ended = game.run(*arguments, "--out", out)
        if not out.is_dir():
            raise GameError(f"{game.program!r} has written no report: {ended.stderr.strip()}")
        return _pack(out)


def run_shards(game: Game, arguments: Sequence[str], home: Path, count: int, cpus: int) -> list[Path]:
    """Returns each shard's folder in `home`. One that is there already is what its shard goes on from."""
    if count < 1 or cpus < 1:
        raise GameError("there must be at least one shard, with at least one core")
    # Ray itself tries again when a node or a worker dies.
    task = ray.remote(_run_shard).options(num_cpus=cpus, retry_exceptions=[StoppedError])
    folders = [home / f"{index}-of-{count}" for index in range(1, count + 1)]
    pending = {}
    for index, folder in enumerate(folders, start=1):
        own = [*arguments, "--shard", f"{index}/{count}", "--jobs", str(cpus)]
        pending[task.remote(game, own, _pack(folder) if folder.exists() else None)] = folder
    try:
        while pending:
            [done], _ = ray.wait(list(pending))
            _unpack(ray.get(done), pending.pop(done))
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None
    finally:
        for unfinished in pending:
            ray.cancel(unfinished)
    return folders
