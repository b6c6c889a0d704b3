"""The encodings of floats in docs/format.md. A width is in bytes."""

import math
import struct
from functools import reduce
from operator import add

AT_REST = 255


def unzigzag(number: int) -> int:
    return (number >> 1) ^ -(number & 1)


def float_of(bits: int, width: int) -> float:
    return float(struct.unpack("<f" if width == 4 else "<d", bits.to_bytes(width, "little"))[0])


def bits_of(number: float, width: int) -> int:
    return int.from_bytes(struct.pack("<f" if width == 4 else "<d", number), "little")


def short_decimal(single: float) -> float:
    for places in range(23):
        power = float(10**places)
        decimal = math.copysign(round(single * power) / power, single)
        if bits_of(decimal, 4) == bits_of(single, 4):
            return decimal
    return single


class Curve:
    def __init__(self, width: int, codes: bytes, errors: bytes) -> None:
        self.width, self.codes, self.errors, self.position = width, iter(codes), errors, 0

    def next_error(self, bits: int) -> int:
        word = int.from_bytes(self.errors[self.position // 8 : self.position // 8 + 9], "little")
        error = word >> self.position % 8 & (1 << bits) - 1
        self.position += bits
        return unzigzag(error)

    def foretell(self, lane: list[int], order: int) -> int:
        before = [0.0] * order + [float_of(bits, self.width) for bits in lane[-6:]]
        terms = [(-1) ** (age + 1) * math.comb(order, age) * before[-age] for age in range(order, 0, -1)]
        return bits_of(reduce(add, terms) if terms else 0.0, self.width)

    def next_lane(self, length: int) -> list[int]:
        lane: list[int] = []
        while len(lane) < length:
            code = next(self.codes)
            if code == AT_REST:
                return lane + [lane[-1]] * (length - len(lane))
            order, size = divmod(code, 33)
            piece = 1 if len(lane) < 4 else 4 if len(lane) == 4 else 8
            for _ in range(min(piece, length - len(lane))):
                error = self.next_error(size * self.width // 4)
                lane.append((self.foretell(lane, order) + error) % (1 << 8 * self.width))
        return lane
