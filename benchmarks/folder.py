"""Fine-tuning on a folder of 100,000 images: time, and memory that is not just disk cache.

It needs Linux, and 16 GB of free disk for as long as it runs.
"""

import io
import os
import re
import threading
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from PIL import Image

from vitcourse import load_dataset
from vitcourse.training import recipes, runs

COUNT = 100_000


def fill(folder: Path) -> None:
    for label in range(10):
        (folder / str(label)).mkdir(parents=True)
        Image.effect_noise((64 + label, 48), 10 * label).save(jpeg := io.BytesIO(), "jpeg")
        for index in range(COUNT // 10):
            (folder / str(label) / f"{index}.jpg").write_bytes(jpeg.getvalue())


def watch_memory(samples: list[int]) -> None:
    while True:
        samples += map(int, re.findall(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text()))
        time.sleep(0.1)


def main() -> None:
    samples: list[int] = []
    with TemporaryDirectory() as scratch, mock.patch.dict(os.environ, VITCOURSE_CACHE=scratch):
        fill(folder := Path(scratch) / "photos")
        threading.Thread(target=watch_memory, args=(samples,), daemon=True).start()
        for which in ("First", "Second"):
            started = time.perf_counter()
            load_dataset(folder)
            print(f"{which} load of {COUNT:,} images: {time.perf_counter() - started:.0f} s")
        recipe = recipes.named("finetune", folder)
        brief = replace(recipe, settings=replace(recipe.settings, epochs=0.001), test_size=200)
        runs.run("finetune", brief, seed=0)
        print(f"Most memory, over both loads and 60 steps: {max(samples) / 2**20:.1f} GiB")
