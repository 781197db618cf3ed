"""Where files are kept, and how they get there whole or not at all."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from vitcourse.errors import CourseError, Unavailable

HUB_FOLDER = "huggingface"
LITTER = (".", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")  # starts of names


def cache_dir() -> Path:
    """The folder for downloads and decoded data. Everything in it can be made again."""
    folder = Path(os.environ.get("VITCOURSE_CACHE") or platformdirs.user_cache_dir("vitcourse"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def local_copy(name: str) -> Path | None:
    """The file `name` in the folder that VITCOURSE_DATA names, if it is there."""
    setting = os.environ.get("VITCOURSE_DATA")
    if not setting:
        return None
    folder = Path(setting).expanduser()
    if not folder.is_dir():
        raise CourseError(
            f"VITCOURSE_DATA is set to {setting}, which is not a folder: correct it or unset it."
        )
    return folder / name if (folder / name).exists() else None


def keep_everything_in(folder: Path) -> None:
    """Send this process's downloads and decoded images to a folder fit to be VITCOURSE_DATA.

    It starts as a copy of the present one. Call this before huggingface_hub is imported.
    """
    folder = folder.expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if (present := local_copy(".")) and present.resolve() != folder:
        for file in list(filter(Path.is_file, present.rglob("*"))):
            if not (copy := folder / file.relative_to(present)).exists():
                with atomic(copy) as draft:
                    shutil.copyfile(file, draft)
    os.environ.update(dict.fromkeys(("VITCOURSE_DATA", "VITCOURSE_CACHE"), str(folder)))
    os.environ["HF_HUB_CACHE"] = str(folder / HUB_FOLDER)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a scratch path, and rename it to `target` only if the block finishes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft = Path(scratch) / target.name
        yield draft
        draft.replace(target)


def files_in(folder: Path, follow_links: bool = False) -> Iterator[tuple[str, Path]]:
    """At any depth, each with its relative name. What tools and systems leave is passed over."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(LITTER):
            continue
        if path.is_dir() and (follow_links or not path.is_symlink()):
            yield from ((f"{path.name}/{n}", file) for n, file in files_in(path, follow_links))
        else:
            yield path.name, path


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)


def digest(*parts: object) -> str:
    """Of plain values, whose `repr` is the same in every run."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def digest_of_files(files: Mapping[str, Path]) -> str:
    """Of their names and contents."""

    def contents(file: Path) -> str:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    return digest(*((name, file.is_file() and contents(file)) for name, file in files.items()))


def cache_path(name: str, key: object) -> Path:
    """A place in the cache that belongs to `key`."""
    return cache_dir() / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"


def cached_folder(name: str, key: object, fill: Callable[[Path], None]) -> Path:
    """The cache folder for `key`. `fill` writes its files the first time that it is asked for."""
    folder = cache_path(name, key)
    folder = local_copy(folder.name) or folder
    if not folder.exists():
        try:
            with atomic(folder) as draft:
                draft.mkdir()
                fill(draft)
        except OSError:
            if not folder.exists():  # if it does, another process finished the same work first
                raise
    return folder


def stamp(file: Path) -> tuple[str, int, int]:
    """A cache key that changes when the file does."""
    status = file.stat()
    return str(file.resolve()), status.st_size, status.st_mtime_ns


def from_hub(repo: str, file: str, revision: str, kind: str = "model") -> Path:
    """One file of a pinned Hugging Face revision, downloaded unless it is at hand."""
    import huggingface_hub as hub
    from tqdm import tqdm  # as text: a widget would leave an error in the saved notebook

    for cache in (local_copy(HUB_FOLDER), None):  # None is that library's own
        known = hub.try_to_load_from_cache(repo, file, cache, revision, kind)
        if isinstance(known, str):
            return Path(known)
    try:
        # Asking first fails at once when offline. A download would retry for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(repo, file, revision=revision, repo_type=kind))
        options: dict[str, Any] = {"revision": revision, "repo_type": kind, "tqdm_class": tqdm}
        return Path(hub.hf_hub_download(repo, file, **options))
    except Exception as error:  # its HTTP client's errors share no base class with its own
        raise _unavailable(f"{repo} from huggingface.co", error) from error


def from_url(url: str, md5: str) -> Path:
    """A file that is downloaded once, and kept only if its checksum is right."""
    import pooch

    name = url.rpartition("/")[2]
    fetch = pooch.HTTPDownloader(progressbar=True, timeout=10)
    try:
        return Path(pooch.retrieve(url, f"md5:{md5}", name, cache_dir(), downloader=fetch))
    except (OSError, ValueError) as error:  # ValueError is how pooch reports a wrong checksum
        raise _unavailable(url, error) from error


def _unavailable(what: str, error: Exception) -> Unavailable:
    cause = "it arrived damaged" if type(error) is ValueError else "no network, or access refused"
    return Unavailable(
        f"Could not download {what} ({cause}): check the connection and try again, or run "
        "`vitcourse download` ahead of time while you are online."
    )
