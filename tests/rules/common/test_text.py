"""Tests of name normalization."""

import tracemalloc

import pytest

from rules.common.text import normalize_name


@pytest.mark.parametrize(("input_length", "input_count"), [(6000, 500), (90, 20_000)])
def test_normalized_input_is_not_retained_without_limit(input_length, input_count):
    tracemalloc.start()
    try:
        for number in range(input_count):
            assert normalize_name(f"{number:X>{input_length}}").startswith("x")
        retained_bytes, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert retained_bytes < 1_000_000
