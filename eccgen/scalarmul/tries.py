"""How many random candidates to draw before calling the source broken."""

from eccgen.curve.curve import Curve

LEAST_TRIES = 8  # even where one would do, a source that is merely unlucky or scripted gets another chance
ODDS_BITS = 64
STUCK_DRAWS = 2  # all zeros and all ones


def key_tries(curve: Curve) -> int:
    return tries_needed(curve.n - 1, 1 << curve.n.bit_length())


def nonce_tries(curve: Curve) -> int:
    """A nonce also fails where r = 0 or s = 0. Each fixes x mod n, which leaves at most 2 * ceil(p / n) points.

    On toy curves and with huge cofactors that count says nothing, and one nonce in eight is taken to be usable.
    """
    n = curve.n
    return tries_needed(max(n - 1 - 4 * -(-curve.p // n), -(-(n - 1) // 8)), 1 << n.bit_length())


def tries_needed(good: int, total: int) -> int:
    tries = LEAST_TRIES
    while (total - good) ** tries << ODDS_BITS >= total**tries:
        tries += 1
    return tries
