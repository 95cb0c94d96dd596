"""Generate image files for tests."""

from io import BytesIO

from PIL import Image


def encode_image(image=None, image_format="PNG", **save_options):
    """Return the file of `image`, which defaults to a red rectangle."""
    buffer = BytesIO()
    (image or Image.new("RGB", (600, 900), "red")).save(buffer, image_format, **save_options)
    return buffer.getvalue()
