"""Conversion of uploaded images to portraits."""

from io import BytesIO

import pillow_heif
import pytest
from PIL import ExifTags, Image

from bot.workers.portraits import build_portrait
from rules.common.errors import UserError
from tests.support.images import encode_image

pillow_heif.register_heif_opener()


def decode_image(data):
    return Image.open(BytesIO(data))


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_photo_is_upright_small_and_without_metadata(image_format):
    photo = Image.new("RGB", (800, 600), "blue")
    photo.paste("red", (0, 0, 400, 600))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Photographer"

    portrait = build_portrait(encode_image(photo, image_format, exif=exif.tobytes()))

    image = decode_image(portrait.image)
    assert image.size == (384, 512)
    assert image.getpixel((380, 10))[:3] == pytest.approx((255, 0, 0), abs=10)
    assert decode_image(portrait.thumbnail).size == (160, 160)
    assert not image.getexif()
    assert b"Photographer" not in portrait.image + portrait.thumbnail


@pytest.mark.parametrize(
    ("mode", "color", "image_format", "expected"),
    [
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0, 255)),
        ("I;16", 32768, "PNG", (128, 128, 128, 255)),
        ("LA", (200, 128), "PNG", (200, 200, 200, 128)),
        ("RGB", "red", "GIF", (255, 0, 0, 255)),
        ("1", 1, "BMP", (255, 255, 255, 255)),
    ],
)
def test_color_and_transparency_are_preserved(mode, color, image_format, expected):
    portrait = build_portrait(encode_image(Image.new(mode, (700, 700), color), image_format))
    pixel = decode_image(portrait.image).convert("RGBA").getpixel((9, 9))
    assert pixel == pytest.approx(expected, abs=6)


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_truncated_image_is_rejected(image_format):
    data = encode_image(Image.effect_noise((200, 200), 50).convert("RGB"), image_format)
    with pytest.raises(UserError, match="damaged"):
        build_portrait(data[: len(data) // 2])


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7", b"<svg></svg>"])
def test_other_file_type_is_rejected(data):
    with pytest.raises(UserError, match="isn't an image"):
        build_portrait(data)


@pytest.mark.parametrize("side_length", [7300, 14000])
def test_image_with_too_many_pixels_is_rejected_before_decoding(side_length):
    header = encode_image(Image.new("1", (side_length, side_length)), compress_level=1)[:200]
    with pytest.raises(UserError, match="million pixels"):
        build_portrait(header)


@pytest.mark.parametrize("size", [(16000, 2), (2, 16000)])
def test_very_narrow_image_is_rejected(size):
    with pytest.raises(UserError, match="too narrow"):
        build_portrait(encode_image(Image.new("RGB", size)))
