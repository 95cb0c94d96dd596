"""Size validation and text decoding for uploaded files."""

from rules.common.errors import UserError


def require_size_within_limit(size_bytes: int, max_bytes: int, file_description: str) -> None:
    if size_bytes > max_bytes:
        raise UserError(
            f"That file is over {max_bytes // 1000:,} kB, the limit for {file_description}."
        )


def decode_upload(data: bytes, max_bytes: int, file_description: str) -> str:
    """Decode `data` as UTF-8, removing a byte-order mark and normalizing line endings."""
    require_size_within_limit(len(data), max_bytes, file_description)
    encoding_error = UserError(
        f"That file isn't UTF-8 text. Send {file_description}, saved as plain text in UTF-8."
    )
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise encoding_error from None
    if "\0" in text:
        raise encoding_error
    if not text.strip():
        raise UserError(f"That file is empty. Send {file_description} with its contents saved.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
