"""Finds the public corpora, and downloads them when they are missing."""

import logging
import shutil
import tarfile
import tempfile
import zlib
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.request import urlopen

from platformdirs import user_cache_path

from butfor_shared.errors import BadInput
from butfor_shared.settings import Settings

log = logging.getLogger("butfor")


class Corpus(NamedTuple):
    repository: str
    commit: str
    files: tuple[str, ...]
    digest: str
    under: str = ""
    """The repository's folder that holds the files."""


CORPORA = {
    "eventstoryline": Corpus(
        "tommasoc80/EventStoryLine",
        "46edefee5e82e0917b823abe0a18bf8c7770f15c",
        (
            "annotated_data/v0.9/*/*.xml",
            "evaluation_format/full_corpus/v0.9/event_mentions_extended/*/*.tab",
        ),
        "603737368cd33af20210d1ef31bcf315ad553e133e001cb20307ce511095866b",
    ),
    "causal-illusion": Corpus(
        "FAIR-IALAB-UBA/Clear2025",
        "907fa11906d2540272aaf96999cb95216520a1e0",
        ("headlines/*.xlsx", "medicine/*.xlsx", "superstitious/*.xlsx"),
        "3c29cd177c0599a4e42e96e74c4b7f15c7c3ff44716fcb90deb069020234582a",
    ),
    "causal-judgement": Corpus(
        "suzgunmirac/BIG-Bench-Hard",
        "9ee07bd481feebf959a6b59d61ea57bdcf30964d",
        ("causal_judgement.json",),
        "fb36092f8e462378bb326ed4cd5f5e2997c1e8bdb96c23e74587fc0b54b44e22",
        under="bbh",
    ),
}


def data_folder(settings: Settings) -> Path:
    return settings.data or user_cache_path("butfor") / "data"


def locate(name: str, settings: Settings) -> Path:
    """The data folder, once it holds this corpus."""
    data = data_folder(settings)
    if not (data / name).is_dir():
        _download(CORPORA[name], settings.data_mirror, data / name)
    return data


def fetch(name: str, settings: Settings) -> Path:
    """Like `locate`, but it also checks a copy that is already there."""
    folder = locate(name, settings) / name
    if digest_of(folder, CORPORA[name].files) != CORPORA[name].digest:
        raise BadInput(f"{folder} differs from the published corpus; move it away and fetch again")
    return folder


def digest_of(folder: Path, patterns: tuple[str, ...]) -> str:
    found = (path.relative_to(folder).as_posix() for p in patterns for path in folder.glob(p))
    whole = sha256()
    for name in sorted(found):
        whole.update(name.encode() + b"\0" + sha256((folder / name).read_bytes()).digest())
    return whole.hexdigest()


def _download(corpus: Corpus, mirror: str, target: Path) -> None:
    """The target appears only when all of it has arrived and has the right digest."""
    url = f"{mirror.rstrip('/')}/{corpus.repository}/archive/{corpus.commit}.tar.gz"
    log.warning("%s is missing; downloading %s", target, url)
    try:
        with urlopen(url, timeout=60) as response:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                folder = Path(scratch, target.name)
                with tarfile.open(fileobj=response, mode="r|gz") as archive:
                    _unpack(archive, corpus, folder)
                if digest_of(folder, corpus.files) != corpus.digest:
                    raise BadInput(f"{url} doesn't have the expected digest; nothing was kept")
                folder.rename(target)
    except (OSError, HTTPException, tarfile.TarError, zlib.error) as error:
        raise BadInput(
            f"{target} is missing, and {url} can't be fetched ({error}); "
            "point --data at a folder that holds the corpus"
        ) from None


def _unpack(archive: tarfile.TarFile, corpus: Corpus, folder: Path) -> None:
    patterns = (*corpus.files, "LICENSE*")
    for member in archive:
        parts = PurePosixPath(member.name).parts[1:]
        if parts[:1] == (corpus.under,):
            parts = parts[1:]
        wanted = any(PurePosixPath("/", *parts).match(f"/{pattern}") for pattern in patterns)
        if (
            wanted
            and member.isfile()
            and ".." not in parts
            and (file := archive.extractfile(member))
        ):
            folder.joinpath(*parts).parent.mkdir(parents=True, exist_ok=True)
            with folder.joinpath(*parts).open("wb") as copy:
                shutil.copyfileobj(file, copy)
