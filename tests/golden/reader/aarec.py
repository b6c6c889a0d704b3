"""Read `.aarec` recordings, from docs/format.md alone and with nothing of the Rust code.

python aarec.py FILE               one JSON object for each message
python aarec.py --survey FILE...   which parts of the format the files use
"""

import argparse
import json
import signal
import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import zstandard
from encoding import (
    U8,
    U16,
    U32,
    U64,
    Cursor,
    Features,
    FormatError,
    Lanes,
    places_by_key,
    require,
    show_actor,
)
from xxhash import xxh3_64_intdigest as xxh3

MAGIC, SYNC, TAIL_SYNC, END = b"\x89AAREC\r\n", b"\xa5aaZ", b"\xa5tlZ", b"AARECEND"
VERSION = 2
FRAME = struct.Struct("<4s4sB3xIQQQIIQI")
TAIL_FRAME = struct.Struct("<4sIIQ")
MAX_PAYLOAD = 1 << 26

Message = dict[str, Any]


def sent_by(sender: str) -> Message:
    return {"input": False, "sender": sender}


def input_of(peer: int) -> Message:
    return {"input": True} | (
        {"sender": f"input of peer {peer}", "peer": peer} if peer else {"sender": "input"}
    )


def read_sender(source: Cursor) -> Message:
    code = source.var()
    if code >= 3:
        return input_of(code - 3)
    return sent_by(f"component {source.name()}" if code == 2 else ("the game", "the bus")[code])


def fnv1a(data: bytes) -> int:
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return state


@dataclass
class Block:
    """What a frame and its index entry both say."""

    kind: str
    length: int
    first_tick: int
    ticks: int
    start_ns: int
    duration_ns: int


class Recording:
    """`summary` is complete once `messages` has run to its end."""

    def __init__(self, path: Path, met: Features) -> None:
        self.path, self.met = path, met
        self.blocks: list[Block] = []
        self.keyframe_names: dict[str, str] = {}  # The tail stores no names of its own.
        self.summary: dict[str, Any] = {"tags": [], "keyframes": [], "crash": None}
        self.summary |= {"notes": 0, "externals": 0, "combinations": 0}

    def messages(self) -> Iterator[Message]:
        file = Cursor(self.path.read_bytes(), self.met)
        require(file.data.startswith(MAGIC), "not an .aarec recording")
        file.take(len(MAGIC))
        self.check_version(file.fixed(U32))
        is_closed = False
        while file.position < len(file.data):
            offset = file.position
            try:
                if not (found := self.read_frame(file)):
                    break
                block, payload = found
                require((block.kind == "HEAD") != bool(self.blocks), "the header must come first, and once")
                yield from self.read_block(block, payload)
                self.blocks.append(block)
                if is_closed := block.kind == "indx":
                    trailer = offset.to_bytes(U64, "little") + END
                    require(trailer.startswith(file.data[file.position :][:16]), "the trailer is damaged")
                    file.position += len(trailer)
            except (FormatError, zstandard.ZstdError) as error:
                raise FormatError(f"block at byte {offset}: {error}") from error
        require(self.blocks, "the file ends before its header does")
        if not is_closed:
            yield from self.read_tail()
            print(f"warning: {self.path}: never closed; read up to tick {self.next_tick}", file=sys.stderr)

    def check_version(self, version: int) -> None:
        require(1 <= version <= VERSION, f"format version {version}; this reader knows up to {VERSION}")

    def read_frame(self, file: Cursor) -> tuple[Block, Cursor] | None:
        """None for a last block that its writer did not live to finish."""
        if file.position + FRAME.size > len(file.data):
            return None
        frame = file.take(FRAME.size)
        sync, kind, codec, ticks, first, start, duration, size, stored, checksum, own = FRAME.unpack(frame)
        require(sync == SYNC and own == xxh3(frame[:-U32]) % 2**32, "the frame is damaged")
        require(size <= MAX_PAYLOAD, "the payload is larger than 64 MiB")
        require(codec <= 1, f"unknown codec {codec}")
        if file.position + stored > len(file.data):
            return None
        payload = file.take(stored)
        require(xxh3(payload) == checksum, "the payload does not match its checksum")
        if codec == 1:
            payload = (
                zstandard.ZstdDecompressor().stream_reader(payload, read_across_frames=True).read(size + 1)
            )
        require(len(payload) == size, "the payload does not have its stated length")
        block = Block(kind.decode(), FRAME.size + stored, first, ticks, start, duration)
        self.met["blocks"].add(block.kind)
        self.met["codecs"].add(codec)
        return block, Cursor(payload, self.met)

    def read_block(self, block: Block, source: Cursor) -> list[Message]:
        match block.kind:
            case "HEAD":
                self.read_header(source)
            case "TICK":
                return self.read_ticks(block, source)
            case "KEYF":
                self.read_keyframe(source)
                self.summary["keyframes"].append(block.first_tick)
            case "tags":
                tag = source.record()
                tick, name, _description, _by_handler = tag.integer(), tag.text(), tag.text(), tag.flag()
                self.summary["tags"].append([name, tick])
            case "crsh":
                crash = source.record()
                _tick, _was_running, self.summary["crash"] = crash.integer(), crash.flag(), crash.text()
                _location = crash.flag() and crash.text()
            case "note":
                self.summary["notes"] += len(source.labelled_list())
            case "covr":
                self.read_coverage(source)
            case "indx":
                self.check_index(source)
            case kind:
                require(not kind[0].isupper(), f"unknown required block kind {kind!r}")
        return []

    def read_header(self, source: Cursor) -> None:
        self.header = source.data
        self.check_version(source.var())
        record = source.record()
        self.id = record.take(16)
        _parent = record.flag() and (record.take(16), record.integer())
        game, _version, _platform = record.text(), record.text(), record.text()
        _created, seed = record.integer(), record.integer()
        _tick_length = record.flag() and (record.integer(), record.integer())
        self.next_tick, _start_ns = record.integer(), record.integer()
        _log_only, _inputs_only = record.flag(), record.flag()
        _ignored_types, _ignored_actors = record.texts(), record.texts()
        require(record.fixed(U8) == 1, "unknown hash algorithm")
        _hash_interval, _parts, _types = record.integer(), record.texts(), record.texts()
        (setup,) = source.section().values(1)
        self.summary |= {"game": game, "seed": seed, "start": self.next_tick, "setup": setup}

    def read_ticks(self, block: Block, source: Cursor) -> list[Message]:
        _lengths_ns, counts = source.column(U64, block.ticks), source.column(U64, block.ticks)
        first_seq, unstored = source.var(), [*source.column(U64, block.ticks - 1), 0]
        hashed_ticks = sum(flags & 1 for flags in source.column(U8, block.ticks))
        for _ in range(source.var()):
            changes = sum(source.column(U8, hashed_ticks - 1))
            _hashes = source.take(U32 * (1 + changes))
        actor_ids = source.column(U64, source.var())
        names = {actor: source.name() for actor in source.column(U64, source.var())}
        actors = [None, *(names.get(actor, show_actor(actor)) for actor in actor_ids)]
        senders = [read_sender(source) for _ in range(source.var())]
        stream_count, stream_of = source.var(), source.column(U16, sum(counts))
        left_out = source.column(U32, sum(counts))
        streams = []
        for index in range(stream_count):
            rows, type_name = stream_of.count(index), source.name()
            about, sender_codes = source.column(U32, rows), source.column(U32, rows)
            has_places = rows > 0 and source.take_encoding(16)
            causes = source.column(U32, rows)
            values = source.section().values(rows, Lanes(about, len(actors)))
            streams.append((type_name, has_places, zip(about, sender_codes, causes, values, strict=True)))
        self.summary["externals"] += len(source.labelled_list())

        messages = []
        envelopes = zip(stream_of, left_out, strict=True)
        for offset, count in enumerate(counts):
            seq = start = first_seq
            first_seq += count + unstored[offset]  # `unstored` includes the gaps inside the tick.
            for index, gap in islice(envelopes, count):
                seq += gap
                type_name, has_places, stream = streams[index]
                actor, sender, cause, value = next(stream)
                if has_places and cause:
                    cause = seq - (start + cause - 1)
                if sender and sender % 2 == 0:
                    origin = senders[sender // 2 - 1]
                else:
                    sending_actor = actors[sender // 2 + 1 if sender else actor]
                    origin = sent_by(f"actor {sending_actor}" if sending_actor else "the game")
                messages.append(
                    {"tick": block.first_tick + offset, "seq": seq, "type": type_name, "actor": actors[actor]}
                    | {"cause": seq - cause if cause else None, **origin, "value": value}
                )
                seq += 1
        self.next_tick = block.first_tick + block.ticks
        return messages

    def read_keyframe(self, source: Cursor) -> None:
        _next_seq = source.var()
        _assets = [(source.name(), source.name(), source.var()) for _ in range(source.var())]
        for _ in range(source.var()):
            part = source.section()
            name, _kind, (state,) = part.name(), part.fixed(U8), part.values(1)
            if name == "aa.bus":
                self.keyframe_names = state["actors"]["names"]
        _pending_messages = source.labelled_list()

    def read_coverage(self, source: Cursor) -> None:
        for _ in range(source.var()):
            combination, _system, tags, _words = source.var(), source.name(), source.name(), source.name()
            require(combination == fnv1a(tags.encode()), "a combination's id is not the hash of its tags")
            count = source.var()
            _ticks, _counts = source.column(U64, count), source.column(U32, count)
            self.summary["combinations"] += 1

    def check_index(self, source: Cursor) -> None:
        require(source.section().data == self.header, "the index's copy of the header differs")
        entries, end_tick, end_ns = [], 0, 0
        for _ in range(source.var()):
            kind = source.take(4).decode()
            length, tick_step, ticks, time_step, duration = (source.var() for _ in range(5))
            first, start = (end_tick + tick_step) % 2**64, (end_ns + time_step) % 2**64
            entries.append(Block(kind, length, first, ticks, start, duration))
            end_tick, end_ns = first + ticks, start + duration
        require(entries == self.blocks, "the index disagrees with the blocks before it")

    def tail_records(self) -> Iterator[Cursor]:
        path = self.path.with_name(self.path.name + ".tail")
        data, seed, start = path.read_bytes() if path.exists() else b"", xxh3(self.id), -1
        while 0 <= (start := data.find(TAIL_SYNC, start + 1)) <= len(data) - TAIL_FRAME.size:
            _, length, length_checksum, checksum = TAIL_FRAME.unpack_from(data, start)
            if xxh3(length.to_bytes(U32, "little"), seed) % 2**32 == length_checksum:
                body = data[start + TAIL_FRAME.size : start + TAIL_FRAME.size + length]
                if xxh3(body, seed) == checksum:
                    yield Cursor(body, self.met)

    def read_tail(self) -> Iterator[Message]:
        ticks: dict[int, Cursor] = {}
        externals: defaultdict[int, dict[int, Any]] = defaultdict(dict)
        for body in self.tail_records():
            kind, tick = body.fixed(U8), body.var()
            self.met["tail_records"].add(kind)
            if kind == 1:
                ticks.setdefault(tick, body)
            elif kind == 2:
                call = body.var()
                externals[tick][call] = body.name(), body.values(1)
        while self.next_tick in ticks:
            yield from self.read_tail_tick(ticks[self.next_tick])
            self.summary["externals"] += len(externals[self.next_tick])
            self.next_tick += 1

    def read_tail_tick(self, body: Cursor) -> Iterator[Message]:
        _length_ns, first_seq, _hashes = body.var(), body.var(), body.take(U32 * body.var())
        inputs = [(body.var(), body.var(), body.var(), body.var()) for _ in range(body.var())]
        uses = places_by_key([type_index for type_index, *_ in inputs])
        types = [(body.name(), iter(body.values(len(uses[index])))) for index in range(len(uses))]
        for type_index, place, peer, actor in inputs:
            type_name, values = types[type_index]
            shown = show_actor(actor)
            yield (
                {"tick": self.next_tick, "seq": first_seq + place, "type": type_name}
                | {"actor": self.keyframe_names.get(shown, shown) if actor else None, "cause": None}
                | {**input_of(peer), "value": next(values)}
            )


def main() -> int:
    parser = argparse.ArgumentParser(description="Print the messages of .aarec recordings as JSON Lines.")
    parser.add_argument("--survey", action="store_true", help="print which parts of the format the files use")
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    arguments = parser.parse_args()
    # Each field of a struct is one level deeper in the schema, which has up to 65,535 shapes.
    sys.setrecursionlimit(70_000)
    met: Features = defaultdict(set)
    summaries = {}
    for path in arguments.files:
        recording = Recording(path, met)
        try:
            for message in recording.messages():
                if not arguments.survey:
                    print(json.dumps(message))
        except (FormatError, OSError) as error:
            print(f"error: {path}: {error}", file=sys.stderr)
            return 2
        except (LookupError, StopIteration, RuntimeError, TypeError, ValueError, MemoryError) as error:
            # Bad indices, counts and text under a good checksum.
            print(f"error: {path}: the contents are malformed: {error!r}", file=sys.stderr)
            return 2
        summaries[path.name] = recording.summary
    if arguments.survey:
        used = {key: sorted(met[key]) for key in ("blocks", "codecs", "encodings", "kinds", "tail_records")}
        print(json.dumps(used | {"aliases": bool(met["aliases"]), "files": summaries}, indent=2))
    return 0


if __name__ == "__main__":
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Ends quietly when piped into `head`.
    sys.exit(main())
