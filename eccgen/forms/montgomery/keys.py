"""RFC 7748's rules for keys, generalised to any Montgomery curve. They are the same in every profile."""

from dataclasses import dataclass

from eccgen.curve.curve import Curve
from eccgen.scalarmul.tries import STUCK_DRAWS, tries_needed
from eccgen.target.target import KeyFormat


@dataclass(frozen=True)
class KeyRules:
    """A private key's scalar has bit `top_bit` set, and none above it or below `low_bit`."""

    top_bit: int
    low_bit: int
    base: bytes  # the public key of the scalar 1
    key_tries: int  # a draw fails where its scalar is a multiple of n, or it is stuck

    @property
    def has_unused_bits(self) -> bool:
        """Whether a key's last byte reaches above the length of p."""
        return self.top_bit % 8 != 7

    @property
    def steps(self) -> int:
        return self.top_bit - self.low_bit

    @property
    def doublings(self) -> int:
        return 1 + self.low_bit


def key_rules(curve: Curve) -> KeyRules:
    bits = curve.p.bit_length()
    # The ladder takes points of the twist too, so a scalar must kill the small orders of both groups.
    low_bit = min(max(_twos(curve.h), _twos(curve.twist_points)), bits - 1)
    scalars = 1 << (bits - 1 - low_bit)
    multiples_of_n = min(-(-scalars // curve.n), scalars - 1)  # at most; the least scalar is a power of two
    draws = 1 << 8 * curve.field_bytes
    return KeyRules(
        top_bit=bits - 1,
        low_bit=low_bit,
        base=curve.gx.to_bytes(-(-curve.gx.bit_length() // 8), "little"),
        key_tries=tries_needed(draws - multiples_of_n * (draws // scalars) - STUCK_DRAWS, draws),
    )


def key_format(curve: Curve) -> KeyFormat:
    return KeyFormat(
        private_bytes=curve.field_bytes,
        public_bytes=curve.field_bytes,
        tries=key_rules(curve).key_tries,
        are_validated=False,
        byte_order_text="Keys and secrets are little-endian strings, as in RFC 7748.",
        private_text="any bytes: they are clamped when used",
        public_text="x alone",
        bad_private_text="A private key is bad only where, once clamped, it is a multiple of n.",
        peer_text="Any peer_key is taken: on the twist, unreduced, or with unused bits set. "
        "It is bad only where the secret would be all zero, as for a point of low order.",
    )


def a24(curve: Curve) -> int:
    """(a + 2) / 4, the one constant of the curve that a ladder uses."""
    return (curve.a + 2) * pow(4, -1, curve.p) % curve.p


def _twos(number: int) -> int:
    return (number & -number).bit_length() - 1
