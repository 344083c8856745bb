"""Photos, scans and figures: a vision model where there is one, and otherwise OCR."""

import hashlib
import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING

from tutorgraph.errors import TutorError
from tutorgraph.library.readers.limits import (
    LONGEST_SCREENSHOT,
    LONGEST_SIDE,
    MAX_PICTURES_RECOGNISED,
    MAX_PICTURES_SEEN,
    TooManyPixelsError,
    check_pixels,
)
from tutorgraph.library.readers.reading import (
    CORRUPT,
    Reading,
    Section,
    See,
    Source,
    Unread,
    UnreadableError,
)
from tutorgraph.library.readers.workers.child import use_picture_limits

if TYPE_CHECKING:
    from PIL.Image import Image

Load = Callable[[], "Image"]
"""Decoding or rendering is slow, so it waits until something can read the result."""

_NEEDS_OCR = (
    "is a scan or photo with no text layer, which needs OCR or a model that can see: "
    "pip install 'tutorgraph[ocr]'"
)
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_SMALLEST_FIGURE = 200 * 200  # under this, an icon or a logo
_FAILURES_ALLOWED = 2  # so that a model that is down is not waited for on every page


class Transcriber:
    """Reads the pictures of one file within its limits, and notes those it could not read."""

    def __init__(self, see: See | None) -> None:
        self.unread: list[Unread] = []
        self.can_see = see is not None
        self._see = see
        self._seen = self._failures = self._recognised = 0
        self._failure = ""
        self._figures: set[bytes] = set()

    def scan(self, place: str, load: Load) -> str:
        """The text of a picture that is all there is at this place."""
        try:
            return self._transcribe(load)
        except UnreadableError as cause:
            self.unread.append(Unread(place, str(cause)))
            return ""

    def figure(self, place: str, stored: bytes, load: Load) -> str:
        """A picture beside text is read only when a model can see, and once if it recurs."""
        digest = hashlib.sha256(stored).digest()
        if self._see is None or digest in self._figures:
            return ""
        self._figures.add(digest)
        where = f"a figure ({place})" if place else "a figure"
        if self._seen >= MAX_PICTURES_SEEN:
            self.unread.append(Unread(where, f"is past the limit of {MAX_PICTURES_SEEN} pictures"))
            return ""
        text = self.scan(where, load)
        return text and f"[Figure] {text}"

    def embedded(self, place: str, stored: bytes, *, alone: bool = False) -> str:
        """A picture file inside a document. `alone` means that there is no text beside it."""
        if not (alone or self._see) or not _is_sizeable(stored):
            return ""
        load = partial(_decoded, stored)
        return self.scan(place or "a picture", load) if alone else self.figure(place, stored, load)

    def _transcribe(self, load: Load) -> str:
        if self._see and self._seen < MAX_PICTURES_SEEN and self._failures < _FAILURES_ALLOWED:
            jpeg = BytesIO()
            image = load()
            with use_picture_limits():
                _flattened(image).save(jpeg, "JPEG", quality=90)
            self._seen += 1
            try:
                if text := self._see(jpeg.getvalue(), "image/jpeg").strip():
                    return text
            except TutorError as error:
                self._failures += 1
                self._failure = f" (the model failed: {error})"
        return self._recognise(load)

    def _recognise(self, load: Load) -> str:
        if not (find_spec("rapidocr") and find_spec("onnxruntime")):
            raise UnreadableError(_NEEDS_OCR + self._failure)
        if self._recognised >= MAX_PICTURES_RECOGNISED:
            raise UnreadableError(f"is past the limit of {MAX_PICTURES_RECOGNISED} scans: split it")
        self._recognised += 1
        with use_picture_limits():
            image = _flattened(load())
            from tutorgraph.library.readers.ocr import recognise

            if text := recognise(image):
                return text
        raise UnreadableError("has no text that OCR can make out" + self._failure)


def read_picture(source: Source) -> Reading:
    transcriber = Transcriber(source.see)
    text = transcriber.scan("", partial(_decoded, source.content))
    return Reading("picture", "", [Section("", text)], tuple(transcriber.unread))


def _opened(stored: bytes) -> Image:
    """Only the header is read here."""
    import PIL.Image

    try:
        with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
            image = PIL.Image.open(BytesIO(stored), formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        raise TooManyPixelsError from None
    except OSError, ValueError:
        raise UnreadableError(CORRUPT) from None
    check_pixels(*image.size)
    return image


def _is_sizeable(stored: bytes) -> bool:
    try:
        image = _opened(stored)
    except UnreadableError as cause:
        return isinstance(cause, TooManyPixelsError)  # or else a drawing, such as EMF or SVG
    return image.width * image.height >= _SMALLEST_FIGURE


def _decoded(stored: bytes) -> Image:
    from PIL.ImageOps import exif_transpose

    image = _opened(stored)
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    try:
        exif_transpose(image, in_place=True)
    except OSError, ValueError, SyntaxError:
        raise UnreadableError(CORRUPT) from None
    return image


def _flattened(image: Image) -> Image:
    """On white, since black ink on a transparent ground would turn all black."""
    import PIL.Image

    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    if image.mode not in ("RGB", "RGBA", "L"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    scale = min(
        1, LONGEST_SIDE / (image.width * image.height) ** 0.5, LONGEST_SCREENSHOT / max(image.size)
    )
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    small = image.resize(size).convert("RGBA")
    return PIL.Image.alpha_composite(PIL.Image.new("RGBA", size, "white"), small).convert("RGB")
