import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from bot.characters.portraits import avatar, downscale
from bot.characters.vault import load_vault
from bot.domain.errors import BrokenFile
from tests.characters.samples import (
    card_json,
    damaged,
    opened,
    picture,
    png_claiming,
    png_with,
    text_chunk,
    write_files,
)


def phone_photo(size):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "A private name"
    return picture("JPEG", size, exif=exif, comment="A private note", icc_profile=b"A private profile")


@pytest.mark.parametrize(
    "content",
    [png_with(text_chunk("chara", card_json(personality="x" * 2_000_000), "zTXt")), phone_photo((90, 60))],
    ids=["card", "photo"],
)
def test_an_avatar_is_a_small_square_of_pixels_only(wren, content):
    image = opened(avatar(load_vault(write_files(wren, {"images/avatar.png": content})).portrait))
    assert (image.format, image.size, image.info) == ("PNG", (256, 256), {})


def test_a_broken_portrait_is_named_and_the_character_still_loads(wren):
    sheet = load_vault(write_files(wren, {"images/avatar.png": b"oops"}))
    with pytest.raises(BrokenFile) as caught:
        avatar(sheet.portrait)
    assert caught.value.file == "Wren/images/avatar.png"


def test_a_sliver_keeps_one_pixel():
    assert opened(downscale(picture(size=(5000, 1)), "divider.png")).size == (1024, 1)


def test_a_photo_is_turned_upright_shrunk_and_stripped():
    data = downscale(phone_photo((3000, 1500)), "photo.jpg")
    assert (opened(data).format, opened(data).size) == ("JPEG", (512, 1024))
    assert b"private" not in data
    assert not opened(data).getexif()


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "grey"),
    [
        ("PNG", "RGBA", (0, 0, 0, 0), 255),
        ("PNG", "I;16", 0x8000, 128),
        ("PNG", "LA", (40, 255), 40),
        ("GIF", "L", 90, 90),
        ("JPEG", "CMYK", (0, 0, 0, 0), 255),
        ("WEBP", "RGB", "black", 0),
    ],
)
def test_small_pictures_of_any_kind_keep_their_size_and_look(kind, mode, colour, grey):
    image = opened(downscale(picture(kind, mode=mode, colour=colour), "a"))
    assert image.size == (40, 60)
    assert image.getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "not a picture"), (picture("TIFF"), "Use a PNG"), (png_claiming(8_000, 8_000), "40 million pixels")],
    ids=["empty", "rare format", "huge"],
)
def test_anything_else_is_refused_by_name(data, cause):
    with pytest.raises(BrokenFile, match=f"`map.png`: .*{cause}"):
        downscale(data, "map.png")


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@settings(max_examples=60)
@given(st.one_of(*map(damaged, (picture(), picture("WEBP"), picture("GIF"), phone_photo((16, 8))))))
def test_a_damaged_picture_is_read_or_refused(data):
    try:
        assert opened(downscale(data, "a.png")).format == "JPEG"
    except BrokenFile as error:
        assert error.file == "a.png"
