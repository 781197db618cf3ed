import numpy as np
import pytest
import torch
from PIL import Image

from vitcourse import CourseError, load_photo

CLEAN = load_photo("coffee", (48, 64))
RGB = Image.fromarray((CLEAN * 255).round().byte().permute(1, 2, 0).numpy())
GREY = torch.from_numpy(np.array(RGB.convert("L"))).expand(3, -1, -1) / 255
DEEP = Image.fromarray(np.array(RGB.convert("L")).astype(np.uint16) * 257)


@pytest.mark.parametrize(
    ("image", "name", "want"),
    [
        (RGB, "My Photo é.JPG", CLEAN),
        (RGB, "a.webp", CLEAN),
        (RGB.convert("CMYK"), "a.jpg", CLEAN),
        (RGB.convert("CMYK"), "a.tiff", CLEAN),
        (RGB.convert("RGBA"), "a.png", CLEAN),
        (RGB.quantize(256), "a.png", CLEAN),
        (RGB.quantize(256), "a.gif", CLEAN),
        (RGB.convert("L"), "a.jpg", GREY),
        (RGB.convert("LA"), "a.png", GREY),
        (DEEP, "a.png", GREY),
        (DEEP, "a.tiff", GREY),
    ],
)
def test_a_photo_reads_the_same_however_it_was_saved(image, name, want, tmp_path):
    image.save(tmp_path / name, **({} if "tiff" in name else {"quality": 98, "subsampling": 0}))
    assert (load_photo(tmp_path / name, None) - want).abs().mean() < 0.02


@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_a_camera_s_rotation_is_undone(orientation, turn, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    RGB.rotate(turn, expand=True).save(tmp_path / "a.jpg", exif=exif, quality=98, subsampling=0)
    assert (load_photo(tmp_path / "a.jpg", None) - CLEAN).abs().mean() < 0.02


def test_what_is_transparent_is_white(tmp_path):
    Image.new("RGBA", (4, 4), (255, 0, 0, 0)).save(tmp_path / "alpha.png")
    Image.new("P", (4, 4), 0).save(tmp_path / "palette.png", transparency=0)
    assert all((load_photo(file, 2) == 1).all() for file in tmp_path.iterdir())


@pytest.mark.parametrize("shape", [(20, 900), (900, 20), (20, 20)])
def test_any_aspect_ratio_is_cropped_to_its_middle(shape, tmp_path):
    pixels = np.zeros(shape, np.uint8)
    top, left = (side // 2 - 10 for side in shape)
    pixels[top : top + 20, left : left + 10] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    photo = load_photo(tmp_path / "a.png", 20)
    assert (photo[..., :10] == 1).all() and (photo[..., 10:] == 0).all()


def test_unreadable_photos_are_named(tmp_path, monkeypatch):
    RGB.save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:900])
    (tmp_path / "text.png").write_text("hello")
    for name, message in [
        ("cut.jpg", "is damaged"),
        ("text.png", "is damaged"),
        ("none.jpg", "cat, coffee"),
    ]:
        with pytest.raises(CourseError, match=f"{name}.*{message}"):
            load_photo(tmp_path / name)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    with pytest.raises(CourseError, match="too many pixels"):
        load_photo(tmp_path / "whole.jpg")
