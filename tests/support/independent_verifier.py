"""A roll log verifier written from docs/fairness.md, with no imports from Statwright."""

import hashlib
import hmac
import itertools
import json


class InvalidLogError(Exception):
    pass


def require_condition(condition, location):
    if not condition:
        raise InvalidLogError(location)


def hash_text(text):
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def generate_words(seed, interaction_id):
    for counter in itertools.count():
        message = interaction_id.to_bytes(8, "big") + counter.to_bytes(8, "big")
        block = hmac.new(seed, message, hashlib.sha256).digest()
        for start in range(0, 32, 4):
            yield int.from_bytes(block[start : start + 4], "big")


def draw_face(stream, sides):
    return next(word for word in stream if word < 2**32 - 2**32 % sides) % sides + 1


def hash_roll(roll):
    dice = ",".join(f"{sides}:{face}" for sides, face in roll["dice"])
    parts = ";".join(f"{part['formula']}={part['total']}" for part in roll["parts"])
    return hash_text(
        "|".join([roll["salt"], roll["interaction"], str(roll["notation"]), dice, parts])
    )


def read_seeds(period, location):
    """Return the known seeds of `period` by kind, checked against its fingerprint."""
    seed, secret_seed = (bytes.fromhex(period.get(key) or "") for key in ("seed", "secret_seed"))
    fingerprint = hashlib.sha256(seed).hexdigest()[:16]
    require_condition(not seed or fingerprint == period["fingerprint"], location)
    derived_seed = hashlib.sha256(b"seed|" + secret_seed).digest()
    require_condition(not secret_seed or derived_seed == seed, location)
    return {"ordinary": seed, "secret": secret_seed, "fixed": bytes(32)}


def check_roll(roll, seed, seen_interactions):
    location = f"roll {roll['number']}"
    require_condition(roll["interaction"] not in seen_interactions, location)
    seen_interactions.add(roll["interaction"])
    require_condition(hash_roll(roll) == roll["hash"], location)
    if seed:
        stream = generate_words(seed, int(roll["interaction"]))
        require_condition(
            all(draw_face(stream, sides) == face for sides, face in roll["dice"]), location
        )


def verify_log(lines):
    """Return (number, fingerprint, digest, recomputed roll count) for each period in `lines`.

    Raise `InvalidLogError` if a check fails.
    """
    entries = (json.loads(line) for line in lines if line.strip())
    header = next(entries, {})
    require_condition(
        header.get("type") == "statwright-rolls" and header.get("version") in (1, 2), "header"
    )
    results, seen_interactions = [], set()
    next_roll = 1 if header["first_period"] == 1 else None
    for number in range(header["first_period"], header["last_period"] + 1):
        location = f"period {number}"
        period = next(entries, {})
        require_condition(
            (period.get("type"), period.get("number")) == ("period", number), location
        )
        require_condition(next_roll in (None, period["first"]), location)
        seeds = read_seeds(period, location)
        digest, recomputed_count = "0" * 64, 0
        next_roll = period["first"] + period["count"]
        for expected_number in range(period["first"], next_roll):
            roll = next(entries, {})
            require_condition(roll.get("type") in ("roll", "hidden"), f"roll {expected_number}")
            require_condition(roll["number"] == expected_number, f"roll {expected_number}")
            if roll["type"] == "roll":
                seed_kind = roll.get("seed_kind", "ordinary")
                is_first = expected_number == period["first"]
                require_condition(is_first or seed_kind != "fixed", f"roll {expected_number}")
                seed = seeds[seed_kind]
                check_roll(roll, seed, seen_interactions)
                recomputed_count += bool(seed)
            digest = hash_text(f"{digest}|{expected_number}|{roll['hash']}")
        require_condition(digest == period["digest"], location)
        results.append((number, period["fingerprint"], digest, recomputed_count))
    require_condition(next(entries, None) is None, "end")
    return results
