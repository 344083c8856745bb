"""Fetching an embedded model from the Hugging Face hub, once, as one GGUF file."""

import io
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field

from tutorgraph.models.contract import ModelError, Progress
from tutorgraph.models.llama_server import LOAD_FAILURE
from tutorgraph.settings import Settings, load

FOUR_BIT_SUFFIX = ".Q4_0"
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_HUB_TIMEOUT = 10
_SMALLEST_SHOWN = 2**25
"""In bytes: the weights have a bar, and the small files beside them have none."""


class NotOnHubError(ModelError):
    """The hub answered, and does not serve this model."""


class _Hub(Settings):
    """The hub's library does not read `.env`."""

    mirror: str | None = Field(None, validation_alias="HF_ENDPOINT")


@dataclass(frozen=True)
class HubModel:
    repository: str
    files: tuple[str, ...] = ("model.safetensors",)
    """One GGUF file, or else what is converted into one here."""
    four_bit: bool = False
    """Whether conversion gives a 4-bit file. Release 0.2.0 converted the same model to 8 bits."""

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2].removesuffix("-GGUF")

    def path(self, cache: Path) -> Path:
        return cache / f"{self.name}{FOUR_BIT_SUFFIX if self.four_bit else ''}.gguf"

    def is_downloaded(self, cache: Path) -> bool:
        """Whether `fetch` needs no network."""
        return self.path(cache).exists() or self._find_eight_bit_file(cache) is not None

    def fetch(self, cache: Path, progress: Progress) -> Path:
        """The file appears whole or not at all."""
        if (path := self.path(cache)).exists():
            return path
        from filelock import FileLock

        work = cache / f"{self.name}.partial"
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / f"{self.name}.lock"):
                if path.exists():
                    return path
                if eight_bit_file := self._find_eight_bit_file(cache):
                    self._upgrade_file(eight_bit_file, path, work, progress)
                else:
                    _publish_file(self._make(work, progress), path)
                    shutil.rmtree(work)
        except OSError as error:
            # With a full disk or a read-only cache, the 8-bit file still runs.
            if usable_file := path if path.exists() else self._find_eight_bit_file(cache):
                return usable_file
            raise ModelError(f"{self.name} could not be saved in {cache}: {error}") from None
        return path

    def _find_eight_bit_file(self, cache: Path) -> Path | None:
        path = cache / f"{self.name}.gguf"
        return path if self.four_bit and path.exists() else None

    def _upgrade_file(self, source: Path, target: Path, work: Path, progress: Progress) -> None:
        """Replace the 8-bit `source` with the 4-bit `target`."""
        from tutorgraph.models.conversion import requantize

        work.mkdir(exist_ok=True)
        try:
            requantize(source, work / target.name, partial(progress, f"Preparing {self.name}"))
            _publish_file(work / target.name, target)
        except ValueError, IndexError, KeyError:  # how the GGUF reader reports a damaged file
            raise ModelError(LOAD_FAILURE.format(path=source)) from None
        finally:
            shutil.rmtree(work)
        source.unlink()

    def _make(self, work: Path, progress: Progress) -> Path:
        for piece in work.rglob("*.incomplete"):  # of a killed download, which is never resumed
            piece.unlink()
        if self.files[0].endswith(".gguf"):
            self._download(self.files, work, progress)
            return work / self.files[0]
        from tutorgraph.models.conversion import convert

        self._download((*_DESCRIPTIONS, *self.files), work, progress)
        report = partial(progress, f"Preparing {self.name}")
        convert(work, work / "converted.gguf", report, four_bit=self.four_bit)
        return work / "converted.gguf"

    def _download(self, files: tuple[str, ...], work: Path, progress: Progress) -> None:
        from httpx2 import HTTPError
        from huggingface_hub import HfApi, hf_hub_url
        from huggingface_hub.errors import HfHubHTTPError

        # The models are public, and a token that has expired would be refused.
        hub = HfApi(endpoint=(load(_Hub).mirror or "").rstrip("/") or None, token=False)
        try:
            # A download retries for long, so one quick question shows whether to try at all.
            url = hf_hub_url(self.repository, files[-1], endpoint=hub.endpoint)
            hub.get_hf_file_metadata(url=url, timeout=_HUB_TIMEOUT)
            for name in files:
                bar = _silent_bar(partial(progress, f"Downloading {self.name}"))
                hub.hf_hub_download(self.repository, name, local_dir=work, tqdm_class=bar)
        # Xet, the hub's own transfer protocol, fails with a RuntimeError.
        except (HTTPError, ConnectionError, TimeoutError, FileNotFoundError, RuntimeError) as error:
            if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
                raise NotOnHubError(f"The model hub does not serve {self.repository}") from None
            raise ModelError(
                f"{self.name} could not be downloaded: check the network, "
                "or set HF_ENDPOINT to a mirror of the model hub"
            ) from None


def _publish_file(source: Path, target: Path) -> None:
    """Flush before the rename, so that a power failure cannot leave `target` truncated."""
    with source.open("r+b") as file:
        os.fsync(file)
    source.replace(target)


def _silent_bar(report: Callable[[int, int], None]) -> Any:
    """A tqdm class for one file. Xet makes two bars of it, and the further one counts."""
    from tqdm import tqdm

    furthest = 0

    class SilentBar(tqdm):
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.size = total or 0
            super().__init__(total=total, initial=initial, file=io.StringIO(), mininterval=0.2)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            nonlocal furthest
            furthest = min(max(furthest, int(self.n)), self.size)
            if self.size >= _SMALLEST_SHOWN:
                report(furthest, self.size)

    return SilentBar
