"""Packing a live figure's pictures and arrays for the browser, each only once."""

import base64
import hashlib
import io
import zlib
from collections.abc import Callable

import numpy as np
from PIL import Image


class Assets:
    """Each method returns the place of its item in `items`."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self._places: dict[tuple[object, ...], int] = {}

    def _add(self, kind: str, array: np.ndarray, encode: Callable[[], bytes]) -> int:
        key = (kind, array.shape, hashlib.sha256(array.tobytes()).digest())
        if key not in self._places:
            self._places[key] = len(self.items)
            self.items.append(base64.b64encode(encode()).decode())
        return self._places[key]

    def image(self, pixels: np.ndarray) -> int:
        """RGB bytes (H, W, 3), as a PNG."""

        def encode() -> bytes:
            Image.fromarray(pixels).save(png := io.BytesIO(), "png")
            return png.getvalue()

        return self._add("image", pixels, encode)

    def array(self, values: np.ndarray) -> int:
        """Bytes of any shape, in zlib's format, which browsers inflate on their own."""
        return self._add("array", values, lambda: zlib.compress(values.tobytes()))
