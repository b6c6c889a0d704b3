"""The notation, columns and values of docs/format.md."""

import json
import math
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, ROUND_UP, Context
from itertools import accumulate, islice, product
from typing import Any, Self

from floats import Curve, bits_of, float_of, short_decimal, unzigzag

MAX_ITEMS, MAX_DEPTH, MAX_LANES = 1 << 25, 256, 1 << 20

# The width of a number, in bytes.
U8, U16, U32, U64 = 1, 2, 4, 8

UNIT, NONE, SKIPPED, STRUCT_END, BOOL = range(2, 7)
UNSIGNED, SIGNED = range(7, 11), range(11, 15)
F32, F64, CHAR, ACTOR, U128, I128, STRING, BYTES = range(15, 23)
SOME, LIST, MAP, TUPLE, FIELD, VARIANT, PAYLOAD_VARIANT = range(23, 30)
COLUMN_WIDTHS = dict(zip([*UNSIGNED, *SIGNED], [U8, U16, U32, U64] * 2, strict=True))
COLUMN_WIDTHS |= {BOOL: U8, F32: U32, F64: U64, CHAR: U32, ACTOR: U64}
COLUMN_WIDTHS |= dict.fromkeys([U128, I128, STRING, BYTES, LIST, MAP], U32)
CHILD_COUNTS = {SOME: 1, LIST: 1, MAP: 2, FIELD: 2, PAYLOAD_VARIANT: 1}
JSON_KEY_KINDS = {BOOL, *UNSIGNED, *SIGNED, CHAR, ACTOR, U128, I128, STRING, VARIANT}

Features = defaultdict[str, set[int | str]]


class FormatError(Exception):
    pass


def require(condition: object, problem: str) -> None:
    if not condition:
        raise FormatError(problem)


@dataclass
class Lanes:
    of_value: list[int]
    total: int

    def if_usable(self) -> Self | None:
        count = len(self.of_value)
        return self if max(count, self.total) <= MAX_LANES and count * 64 >= self.total else None

    def of_shape(self, places: list[int]) -> "Lanes | None":
        return Lanes([self.of_value[place] for place in places], self.total).if_usable()

    def of_items(self, lengths: list[int]) -> "Lanes | None":
        longest = [0] * self.total
        for lane, length in zip(self.of_value, lengths, strict=True):
            longest[lane] = max(longest[lane], length)
        starts = [0, *accumulate(longest)]
        if sum(lengths) > MAX_LANES:
            return None
        lists = zip(self.of_value, lengths, strict=True)
        return Lanes([starts[lane] + index for lane, length in lists for index in range(length)], starts[-1])


class Cursor:
    """Reads the format's notation, and notes in `met` which features it came across."""

    def __init__(self, data: bytes, met: Features, position: int = 0) -> None:
        self.data, self.met, self.position = data, met, position

    def take(self, length: int) -> bytes:
        self.position += length
        require(self.position <= len(self.data), "the data ends in the middle of a field")
        return self.data[self.position - length : self.position]

    def fixed(self, width: int) -> int:
        return int.from_bytes(self.take(width), "little")

    def var(self) -> int:
        number = 0
        for shift in range(0, 64, 7):
            byte = self.fixed(U8)
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        raise FormatError("a var is longer than 64 bits")

    def name(self) -> str:
        return self.take(self.var()).decode()

    def section(self) -> Self:
        return type(self)(self.take(self.fixed(U32)), self.met)

    def record(self) -> "Record":
        return Record(self.take(self.var()), self.met)

    def column(self, width: int, count: int, lanes: Lanes | None = None) -> list[int]:
        require(0 <= count <= MAX_ITEMS, f"a column has {count} numbers")
        if count == 0:
            return []
        encoding = self.fixed(U8)
        self.met["encodings"].add(encoding)
        if encoding == 0:
            constant = self.var()
            require(constant >> 8 * width == 0, "a constant is too wide for its column")
            return [constant] * count
        if encoding in (9, 10):
            curve = Curve(width, self.take(self.var()), self.take(self.var()))
            return by_lane(count, lanes, encoding == 10, curve.next_lane)
        if encoding == 11:
            entries = self.column(width, self.var())
            return [entries[index] for index in self.column(U16, count, lanes)]
        if encoding == 12:
            places, least = self.fixed(U8), unzigzag(self.var())
            return [bits_of((least + above) / 10**places, U64) for above in self.column(U64, count, lanes)]
        if encoding in (13, 14):
            singles = (float_of(bits, U32) for bits in self.column(U32, count, lanes))
            return [bits_of(short_decimal(it) if encoding == 14 else it, U64) for it in singles]
        require(1 <= encoding % 32 <= 8 and encoding < 64, f"unknown column encoding {encoding}")
        stored = iter(self.planes(width, count, is_whole=encoding > 32))
        order = (0, 1, 2, 3, 1, 2, 3, 0)[encoding % 32 - 1]

        def next_lane(length: int) -> list[int]:
            numbers = list(islice(stored, length))
            return undo_differences(numbers, order, width) if order else numbers

        return by_lane(count, lanes, encoding % 32 >= 5, next_lane)

    def planes(self, width: int, count: int, is_whole: bool) -> list[int]:
        mask = self.fixed(U8)
        require(mask >> width == 0, "a column has a plane beyond its width")
        planes = [plane for plane in range(width) if mask >> plane & 1]
        stored, interleaved = self.take(count * len(planes)), bytearray(count * width)
        for nth, plane in enumerate(planes):
            interleaved[plane::width] = (
                stored[nth :: len(planes)] if is_whole else stored[nth * count :][:count]
            )
        return [int.from_bytes(interleaved[i * width : (i + 1) * width], "little") for i in range(count)]

    def take_encoding(self, encoding: int) -> bool:
        is_next = self.data[self.position : self.position + 1] == bytes([encoding])
        if is_next:
            self.met["encodings"].add(self.fixed(U8))
        return is_next

    def texts_column(self, count: int, lanes: Lanes | None) -> list[bytes]:
        if count and self.take_encoding(15):
            distinct = [self.take(length) for length in self.column(U32, self.var())]
            return [distinct[index] for index in self.column(U32, count, lanes)]
        return [self.take(length) for length in self.column(U32, count, lanes)]

    def values(self, count: int, lanes: Lanes | None = None) -> list[Any]:
        root = Node(self, [], count, lanes)
        return [root.next_value() for _ in range(count)]

    def labelled_list(self) -> list[tuple[int, str, Any]]:
        count, name_count = self.var(), self.var()
        keys, labels = self.column(U64, count), self.column(U16, count)
        groups = [(self.name(), iter(self.values(labels.count(label)))) for label in range(name_count)]
        return [(key, groups[i][0], next(groups[i][1])) for key, i in zip(keys, labels, strict=True)]


class Record(Cursor):
    def integer(self) -> int:
        first = self.fixed(U8)
        require(first <= 253, "an int in a record is longer than 64 bits")
        return first if first < 251 else self.fixed(U16 << (first - 251))

    def flag(self) -> bool:
        return self.fixed(U8) != 0

    def text(self) -> str:
        return self.take(self.integer()).decode()

    def texts(self) -> list[str]:
        return [self.text() for _ in range(self.integer())]


def places_by_key(keys: Sequence[int]) -> defaultdict[int, list[int]]:
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return places


def by_lane(
    count: int, lanes: Lanes | None, is_grouped: bool, next_lane: Callable[[int], list[int]]
) -> list[int]:
    if not is_grouped:
        return next_lane(count)
    if lanes is None:
        raise FormatError("a column without lanes is encoded by lane")
    numbers = [0] * count
    for _, places in sorted(places_by_key(lanes.of_value).items()):
        for place, number in zip(places, next_lane(len(places)), strict=True):
            numbers[place] = number
    return numbers


def undo_differences(zigzagged: list[int], order: int, width: int) -> list[int]:
    numbers = [unzigzag(number) for number in zigzagged]
    for start in reversed(range(order)):
        numbers[start:] = accumulate(numbers[start:])
    return [number % (1 << 8 * width) for number in numbers]


class Shape:
    def __init__(self, source: Cursor) -> None:
        self.kind = source.fixed(U8)
        require(UNIT <= self.kind <= PAYLOAD_VARIANT, f"unknown value kind {self.kind}")
        source.met["kinds"].add(self.kind)
        self.child_count = source.var() if self.kind == TUPLE else CHILD_COUNTS.get(self.kind, 0)
        self.name = source.name() if self.kind >= FIELD else ""
        self.children: list[Node] = []

    def read_column(self, source: Cursor, count: int, lanes: Lanes | None) -> None:
        width = COLUMN_WIDTHS.get(self.kind)
        texts = source.texts_column(count, lanes) if U128 <= self.kind <= BYTES else []
        numbers = [len(text) for text in texts] or (source.column(width, count, lanes) if width else [])
        self.numbers = iter(numbers)
        self.blob = Cursor(b"".join(texts), source.met)
        self.child_values, self.child_lanes = count, lanes
        if self.kind in (LIST, MAP):
            self.child_values, self.child_lanes = sum(numbers), lanes.of_items(numbers) if lanes else None

    def next_value(self, depth: int) -> Any:
        require(depth <= MAX_DEPTH, f"a value is nested more than {MAX_DEPTH} levels deep")
        require(self.kind != SKIPPED, "a skipped field is outside a struct")
        if self.kind in (FIELD, STRUCT_END):
            return self.next_struct(depth + 1)
        if self.kind == MAP:
            return self.next_map(depth + 1)
        if self.kind == LIST:
            return [self.children[0].next_value(depth + 1) for _ in range(next(self.numbers))]
        if self.kind in COLUMN_WIDTHS:
            return scalar(self.kind, next(self.numbers), self.blob)
        items = [child.next_value(depth + 1) for child in self.children]
        if self.kind in (SOME, PAYLOAD_VARIANT):
            return items[0] if self.kind == SOME else {self.name: items[0]}
        return {TUPLE: items, VARIANT: self.name, UNIT: None, NONE: None}[self.kind]

    def next_struct(self, depth: int) -> dict[str, Any]:
        fields, rest = {}, self
        while rest.kind == FIELD:
            if (content := rest.children[0].next_shape()).kind != SKIPPED:
                fields[rest.name] = content.next_value(depth)
            rest = rest.children[1].next_shape()
        require(rest.kind == STRUCT_END, "a struct has no end")
        return fields

    def next_map(self, depth: int) -> dict[str, Any] | list[list[Any]]:
        """An object if JSON can spell the keys, and else a list of pairs."""
        pairs, key_kinds = [], set()
        for _ in range(next(self.numbers)):
            key_shape = self.children[0].next_shape()
            key_kinds.add(key_shape.kind)
            pairs.append([key_shape.next_value(depth), self.children[1].next_value(depth)])
        if key_kinds <= JSON_KEY_KINDS:
            return {key if isinstance(key, str) else json.dumps(key): value for key, value in pairs}
        return pairs


class Node:
    def __init__(self, source: Cursor, schema: list["Node"], given: int, lanes: Lanes | None) -> None:
        schema.append(self)
        shape_count, extra = source.var(), source.var()
        self.shapes = [Shape(source) for _ in range(shape_count)]
        self.order: Iterator[int] = iter(())
        self.home = self
        if not self.shapes:
            if extra:
                require(extra < len(schema), "an alias points to no earlier node")
                source.met["aliases"].add(extra)
                self.home = schema[extra - 1]
            return
        count = extra or given
        require(count <= MAX_ITEMS, f"a node has {count} values")
        lanes = lanes.if_usable() if lanes and count == given else None
        order = source.column(U16, count, lanes) if shape_count > 1 else [0] * count
        self.order, places = iter(order), places_by_key(order)
        for index, shape in enumerate(self.shapes):
            shape.read_column(source, len(places[index]), lanes.of_shape(places[index]) if lanes else None)
        for shape in self.shapes:
            for _ in range(shape.child_count):
                shape.children.append(Node(source, schema, shape.child_values, shape.child_lanes))

    def next_shape(self) -> Shape:
        index = next(self.home.order, None)
        if index is None:
            raise FormatError("a node has too few values")
        return self.home.shapes[index]

    def next_value(self, depth: int = 0) -> Any:
        return self.next_shape().next_value(depth)


def scalar(kind: int, number: int, blob: Cursor) -> Any:
    if kind in UNSIGNED:
        return number
    if kind in SIGNED:
        return int.from_bytes(number.to_bytes(COLUMN_WIDTHS[kind]), signed=True)
    if kind in (F32, F64):
        (value,) = struct.unpack(">f" if kind == F32 else ">d", number.to_bytes(COLUMN_WIDTHS[kind]))
        if not math.isfinite(value):
            return "NaN" if math.isnan(value) else str(value)
        return shortest_f32(value) if kind == F32 else value
    if kind == BOOL:
        return number != 0
    if kind == CHAR:
        return chr(number)
    if kind == ACTOR:
        return show_actor(number)
    data = blob.take(number)
    if kind in (STRING, BYTES):
        return data.decode() if kind == STRING else list(data)
    require(len(data) == 16, "a 128-bit number is not 16 bytes long")
    return int.from_bytes(data, "little", signed=kind == I128)


def shortest_f32(value: float) -> float:
    # Compared exactly, as parsing a decimal through f64 would round twice.
    fraction, exponent = math.frexp(size := abs(value))
    gap = 2.0 ** (max(exponent, -125) - 24)
    low, high = size - gap / (4 if fraction == 0.5 and exponent > -125 else 2), size + gap / 2
    for digits, rounding in product(range(1, 10), (ROUND_HALF_EVEN, ROUND_UP)):
        decimal = Context(digits, rounding).create_decimal_from_float(size)
        if low < decimal < high or (decimal in (low, high) and size / gap % 2 == 0):
            return math.copysign(float(decimal), value)
    return value


def show_actor(actor: int) -> str:
    return f"{actor & 0xFFFFFFFF}v{actor >> 32}"
