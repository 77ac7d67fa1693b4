"""The public functions of the operations keygen and ecdh, on a curve of any form."""

from collections.abc import Iterator

from eccgen.protocol import common
from eccgen.protocol.api import RNG, Function, Status, Wipe, result, source
from eccgen.target.target import Target


def keygen_functions(target: Target) -> Iterator[Function]:
    public_key = result("public_key", common.public_key_size(target))
    text = (
        f"Makes a key pair. Draws $PRIVATE_KEY_BYTES from rng, up to {target.keys.tries} times. "
        "A source that gives only zeros or only ones counts as failed."
    )
    is_seed = bool(target.scheme and target.scheme.hashes_keys)
    errors = common.hash_errors(target) * is_seed
    if target.scheme and target.scheme.inverts_key:
        text += f"\nThe public key of {target.scheme.title} is G / d, "
        text += "so these key pairs serve no other scheme, and not ECDH."
    parameters = result("private_key", common.private_key_size(target), secret=True), public_key, RNG
    yield Function("keygen", parameters, text, (Status.RNG_FAILED, *common.fault_errors(target), *errors), Wipe.CURVE)
    rng, note = common.blinding_source(target)
    yield Function(
        "public_key",
        (public_key, common.private_key(target), rng),
        f"Computes the public key of a private key.{note}\n{target.keys.bad_private_text}",
        (*[Status.BAD_PRIVATE_KEY] * (not is_seed), *common.blinding_errors(target), *errors),
        Wipe.CURVE,
    )


def ecdh_functions(target: Target) -> Iterator[Function]:
    secret = result("shared_secret", common.shared_secret_size(target), secret=True)
    rng, note = common.blinding_source(target)
    bad_private = (Status.BAD_PRIVATE_KEY,) if target.keys.are_validated else ()
    yield Function(
        "ecdh",
        (secret, common.private_key(target), source("peer_key", common.public_key_size(target)), rng),
        f"Computes the x of {'cofactor * ' * target.cofactor_ecdh}private_key * peer_key.\n"
        f"Pass it through a key derivation function before use.{note}\n{target.keys.peer_text}",
        (*bad_private, Status.BAD_PUBLIC_KEY, *common.blinding_errors(target)),
        Wipe.CURVE,
    )
