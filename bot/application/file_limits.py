"""Size limits for exported files."""

MAX_PART_BYTES = 8 * 2**20
