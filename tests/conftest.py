import os
import shutil
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from playwright.sync_api import sync_playwright

from vitcourse import Unavailable, load_pretrained

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# nbgrader starts alembic by name, so the environment under test must come first on PATH.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VITCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("VITCOURSE_DATA", raising=False)
    return tmp_path / "cache"


def pretrained_or_skip(name):
    try:
        return load_pretrained(name)
    except Unavailable as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def vit_ti16():
    return pretrained_or_skip("vit-ti16")


@pytest.fixture(scope="session")
def swin_t():
    return pretrained_or_skip("swin-t")


@pytest.fixture(scope="session")
def published_swin_logits(swin_t):
    """Photos and transformers' logits: at 224 px, then at a size that needs padding everywhere."""
    from transformers import SwinForImageClassification

    from vitcourse import load_photo, normalise
    from vitcourse.models.pretrained import CHECKPOINTS

    folder, pairs = CHECKPOINTS["swin-t"].fetch("config.json").parent, []
    for size in (224, (250, 301)):
        images = normalise(torch.stack([load_photo(n, size) for n in ("cat", "rocket")]), "swin-t")
        with torch.no_grad():  # a fresh model each time, because a pass can switch its shift off
            pairs.append(
                (images, SwinForImageClassification.from_pretrained(folder)(images).logits)
            )
    return pairs


@pytest.fixture(scope="session")
def published_logits():
    """Real photos at 224 and 384 px, each with the logits that transformers gives them."""
    from transformers import ViTForImageClassification

    from vitcourse import load_photo, normalise
    from vitcourse.data.photos import SAMPLES
    from vitcourse.models.pretrained import CHECKPOINTS

    checkpoint = CHECKPOINTS["vit-b16"]
    checkpoint.fetch()
    oracle = ViTForImageClassification.from_pretrained(checkpoint.fetch("config.json").parent)
    pairs = []
    for size in (224, 384):
        images = normalise(torch.stack([load_photo(name, size) for name in SAMPLES]))
        with torch.no_grad():
            pairs.append((images, oracle(images, interpolate_pos_encoding=size != 224).logits))
    return pairs


@pytest.fixture
def page():
    chromium = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not chromium:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("there is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1300, "height": 1000})
        browser.close()
