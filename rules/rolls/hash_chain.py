"""Number rolls and chain their hashes into a period's digest. See docs/fairness.md."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from hashlib import sha256

EMPTY_DIGEST = "0" * 64
FIXED_SEED = bytes(32)

DieRoll = tuple[int, int]
"""A die's number of sides and its rolled face."""


@dataclass(frozen=True, slots=True)
class RolledExpression:
    """One expression of a roll. `formula` is hashed, and contains no names or labels."""

    label: str
    formula: str
    total: int


class SeedKind(StrEnum):
    """The seed from which a roll's dice are drawn."""

    ORDINARY = "ordinary"
    SECRET = "secret"
    """For private and blind rolls, whose interaction ids are public."""
    FIXED = "fixed"
    """For a roll that precedes its period's fingerprint, so that the host cannot select a seed."""


class Disclosure(IntEnum):
    """What is published of a period. Each level includes the lower ones."""

    NONE = 0
    FINGERPRINT = 1
    SEED = 2
    SECRET_SEED = 3


@dataclass(frozen=True, slots=True)
class Period:
    """Consecutive rolls that share their seeds, numbered from `first_roll`."""

    number: int
    seed: bytes = field(repr=False)
    first_roll: int = 1
    roll_count: int = 0
    digest: str = EMPTY_DIGEST
    secret_seed: bytes | None = field(default=None, repr=False)
    """The preimage of `seed`. None in a period begun by release 0.1.0, which has one seed."""
    disclosure: Disclosure = Disclosure.FINGERPRINT
    unproven_fingerprint: str | None = None
    """Set, with an empty `seed`, if the period was still open when its table was exported."""

    @classmethod
    def from_secret_seed(cls, number: int, secret_seed: bytes, first_roll: int = 1) -> Period:
        """Return an empty period whose fingerprint is not yet published."""
        seed = derive_seed(secret_seed)
        return cls(number, seed, first_roll, secret_seed=secret_seed, disclosure=Disclosure.NONE)

    @property
    def fingerprint(self) -> str:
        return self.unproven_fingerprint or compute_fingerprint(self.seed)

    @property
    def next_roll_number(self) -> int:
        return self.first_roll + self.roll_count

    @property
    def roll_numbers(self) -> range:
        return range(self.first_roll, self.next_roll_number)

    @property
    def max_disclosure(self) -> Disclosure:
        return Disclosure.SECRET_SEED if self.secret_seed else Disclosure.SEED

    def select_seed(self, *, is_secret: bool) -> tuple[SeedKind, bytes]:
        """Return the seed of the next roll. `is_secret` is True for a private or blind roll."""
        if is_secret and self.secret_seed:
            return SeedKind.SECRET, self.secret_seed
        if self.disclosure is Disclosure.NONE and not is_secret:
            return SeedKind.FIXED, FIXED_SEED
        return SeedKind.ORDINARY, self.seed

    def append_roll(self, roll_hash: str) -> Period:
        """Return a copy of this open period with `roll_hash` chained into its digest."""
        digest = extend_digest(self.digest, self.next_roll_number, roll_hash)
        return Period(
            self.number, self.seed, self.first_roll, self.roll_count + 1, digest, self.secret_seed
        )

    def create_successor(self, secret_seed: bytes) -> Period:
        return Period.from_secret_seed(self.number + 1, secret_seed, self.next_roll_number)

    def apply_disclosure(self, disclosure: Disclosure) -> Period:
        return replace(self, disclosure=max(self.disclosure, disclosure))


def derive_seed(secret_seed: bytes) -> bytes:
    """Return the ordinary seed, whose fingerprint therefore commits to `secret_seed` too."""
    return sha256(b"seed|" + secret_seed).digest()


def compute_fingerprint(seed: bytes) -> str:
    return sha256(seed).hexdigest()[:16]


def extend_digest(digest: str, roll_number: int, roll_hash: str) -> str:
    return sha256(f"{digest}|{roll_number}|{roll_hash}".encode()).hexdigest()


def hash_roll(
    salt: str,
    interaction_id: int,
    notation_version: int,
    dice: Iterable[DieRoll],
    parts: Iterable[RolledExpression],
) -> str:
    faces = ",".join([f"{sides}:{face}" for sides, face in dice])
    totals = ";".join([f"{part.formula}={part.total}" for part in parts])
    message = f"{salt}|{interaction_id}|{notation_version}|{faces}|{totals}"
    return sha256(message.encode()).hexdigest()
