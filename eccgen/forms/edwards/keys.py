"""RFC 8032's rules for keys and for the strings of points, on any complete curve."""

from dataclasses import dataclass

from eccgen.curve.curve import Curve
from eccgen.curve.forms.edwards import string_bytes
from eccgen.scalarmul.tries import STUCK_DRAWS, tries_needed
from eccgen.target.target import KeyFormat


@dataclass(frozen=True)
class KeyRules:
    """A private key's scalar has bit `top_bit` set, and none above it or below `low_bit`."""

    size: int  # of a string
    top_bit: int
    low_bit: int

    @property
    def clamped(self) -> dict[int, tuple[int, int]]:
        """For each byte of the scalar that clamping changes, the bits that it keeps and those that it sets."""
        kept, top = (1 << self.top_bit) - (1 << self.low_bit), 1 << self.top_bit
        masks = {i: (kept >> 8 * i & 0xFF, top >> 8 * i & 0xFF) for i in range(self.size)}
        return {i: pair for i, pair in masks.items() if pair != (0xFF, 0)}


@dataclass(frozen=True)
class Root:
    """For square roots modulo p, where p - 1 = q * 2^twos and q is odd."""

    twos: int
    exponent: int  # (q - 1) / 2, or p - 1 in the place of 0
    unity: int  # of order 2^twos


def key_rules(curve: Curve) -> KeyRules:
    return KeyRules(string_bytes(curve), curve.p.bit_length() - 1, curve.h.bit_length() - 1)


def plan_root(p: int) -> Root:
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    non_square = next(z for z in range(2, p) if pow(z, p >> 1, p) == p - 1)
    return Root(twos, p >> twos + 1 or p - 1, pow(non_square, p >> twos, p))


def key_format(curve: Curve) -> KeyFormat:
    size = string_bytes(curve)
    return KeyFormat(
        private_bytes=size,
        public_bytes=size,
        tries=tries_needed(256**size - STUCK_DRAWS, 256**size),
        are_validated=False,
        byte_order_text="Keys and signatures are the strings of RFC 8032.",
        private_text="a seed: any bytes",
        public_text="y, and the lowest bit of x",
        valid_text="this is the canonical encoding of a point that does not have small order",
    )
