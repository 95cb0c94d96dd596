"""Convert an uploaded image to a portrait. Run these functions in a `WorkerPool`."""

from contextlib import suppress
from io import BytesIO

lazy import pillow_heif
lazy from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from rules.character.portrait import Portrait
from rules.common.errors import UserError
from rules.formats.character_file import extract_portrait

MAX_PIXELS = 52_000_000
"""Admits the photos of a 50-megapixel camera."""
MAX_ASPECT_RATIO = 20
IMAGE_SIZE = 512
THUMBNAIL_SIZE = 160

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF", "AVIF", "BMP")
_FORMAT_ADVICE = "Send a JPEG, PNG, WebP, GIF, HEIC, AVIF or BMP image."
_TOO_MANY_PIXELS_MESSAGE = (
    f"That image has over {MAX_PIXELS // 10**6} million pixels. Crop or shrink it, then send it"
    " again."
)
_THUMBNAIL_CENTERING = (0.5, 0.2)
"""A face is usually in the upper part of a tall image."""


def build_portrait(data: bytes) -> Portrait:
    """Return upright, downscaled copies of the image `data`, or raise `UserError`."""
    pillow_heif.register_heif_opener(thumbnails=False)
    try:
        image = _decode_image(data)
    except UnidentifiedImageError:
        raise UserError(f"That file isn't an image, or is damaged. {_FORMAT_ADVICE}") from None
    except Image.DecompressionBombError:
        raise UserError(_TOO_MANY_PIXELS_MESSAGE) from None
    except OSError, ValueError, SyntaxError, EOFError, RuntimeError:
        raise UserError(
            "That image is damaged or was cut short. Save it again, and send the new file."
        ) from None
    thumbnail = ImageOps.fit(
        image, (THUMBNAIL_SIZE, THUMBNAIL_SIZE), centering=_THUMBNAIL_CENTERING
    )
    return Portrait(_encode_webp(image), _encode_webp(thumbnail))


def build_imported_portrait(character_file: bytes) -> Portrait | None:
    """Return the portrait in `character_file`, converted again because the file can be edited."""
    data = extract_portrait(character_file)
    try:
        return build_portrait(data) if data else None
    except UserError:
        raise UserError(
            "The portrait in that file is damaged. Make a fresh file with /character export."
        ) from None


def validate_stored_image(data: bytes) -> None:
    """Raise `ValueError` unless `data` could be an image of a stored `Portrait`."""
    with suppress(OSError, Image.DecompressionBombError):
        image = Image.open(BytesIO(data), formats=["WEBP"])
        if max(image.size) <= IMAGE_SIZE and not image.info.keys() & {"exif", "xmp"}:
            image.load()
            return
    raise ValueError("a portrait is damaged")


def _decode_image(data: bytes) -> Image.Image:
    image: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise UserError(_TOO_MANY_PIXELS_MESSAGE)
    if max(image.size) > MAX_ASPECT_RATIO * min(image.size):
        raise UserError("That image is too narrow for a portrait. Crop it, then send it again.")
    icc_profile = image.info.get("icc_profile")
    if image.mode == "I;16":
        # `convert` clips 16-bit samples instead of scaling them.
        image = image.point(lambda sample: sample / 256).convert("L")
    elif image.mode in ("1", "P") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail((IMAGE_SIZE, IMAGE_SIZE))
    image = ImageOps.exif_transpose(image)
    output_mode = "RGBA" if image.has_transparency_data else "RGB"
    if icc_profile:
        # The profile is removed with the metadata, so wide-gamut colors are converted to sRGB.
        with suppress(ImageCms.PyCMSError):
            srgb_profile = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(
                    image, BytesIO(icc_profile), srgb_profile, outputMode=output_mode
                )
                or image
            )
    return image.convert(output_mode)


def _encode_webp(image: Image.Image) -> bytes:
    """Encode only the pixels. Pillow writes WebP metadata only if it is passed to `save`."""
    buffer = BytesIO()
    image.save(buffer, "WEBP", quality=85)
    return buffer.getvalue()
