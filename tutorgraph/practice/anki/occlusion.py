"""Image occlusion: Anki draws the masks as it shows a card, and here they are drawn once."""

import re
from io import BytesIO
from math import cos, sin, tau

from PIL import Image, ImageDraw, ImageFont, ImageOps

from tutorgraph.errors import InputError

SHAPE = re.compile(r"\{\{c(\d{1,4})::image-occlusion:(\w+):([^{}]{0,20000})\}\}")
MAX_PIXELS = 40_000_000
LONGEST_SIDE = 1600

_ASKED, _OTHER, _EDGE = "#ff8e8e", "#ffeba2", "#212121"
_PROPERTY = re.compile(r"(\w+)=((?:\\.|[^:\\])*)")

Point = tuple[float, float]


def opened(content: bytes) -> Image.Image:
    try:
        image = Image.open(BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP"))
        if image.width * image.height > MAX_PIXELS:
            raise ValueError("too many pixels")
        picture = ImageOps.exif_transpose(image).convert("RGBA")
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise InputError("Its image is missing, damaged or over 40 megapixels.") from None
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def masked(picture: Image.Image, shapes: str, number: int, *, revealed: bool) -> bytes:
    """The picture of one card: its own shapes are covered, or else outlined."""
    canvas = picture.copy()
    draw = ImageDraw.Draw(canvas)
    try:
        for owner, kind, listed in SHAPE.findall(shapes):
            values = dict(_PROPERTY.findall(listed))
            if kind == "text":
                corner = float(values["left"]) * canvas.width, float(values["top"]) * canvas.height
                font = ImageFont.load_default(max(12, canvas.height // 20))
                draw.text(corner, values["text"].replace("\\", "")[:200], _EDGE, font)
            elif int(owner) != number:
                if values.get("oi") == "1":
                    draw.polygon(_outline(kind, values, canvas.size), _OTHER, _EDGE)
            elif revealed:
                draw.polygon(_outline(kind, values, canvas.size), None, _ASKED, width=3)
            else:
                draw.polygon(_outline(kind, values, canvas.size), _ASKED, _EDGE)
    except LookupError, ValueError, TypeError, OverflowError:
        raise InputError("One of its masks cannot be read.") from None
    saved = BytesIO()
    canvas.save(saved, "JPEG", quality=88)
    return saved.getvalue()


def _outline(kind: str, values: dict[str, str], size: tuple[int, int]) -> list[Point]:
    """Lengths are shares of the picture's size, and an angle is in 10,000ths of a turn."""
    if kind == "polygon":
        corners = [tuple(map(float, point.split(","))) for point in values["points"].split()]
        least = min(x for x, _ in corners), min(y for _, y in corners)
        points = [(x - least[0], y - least[1]) for x, y in corners]
    elif kind == "ellipse":
        rx, ry = float(values["rx"]), float(values["ry"])
        points = [(rx + rx * cos(tau * n / 48), ry + ry * sin(tau * n / 48)) for n in range(48)]
    else:
        width, height = float(values["width"]), float(values["height"])
        points = [(0, 0), (width, 0), (width, height), (0, height)]
    angle = tau * float(values.get("angle", 0)) / 10_000
    corner = complex(float(values["left"]) * size[0], float(values["top"]) * size[1])
    turn = complex(cos(angle), sin(angle))
    placed = [corner + complex(x * size[0], y * size[1]) * turn for x, y in points]
    if not all(abs(point) < 10 * LONGEST_SIDE for point in placed):
        raise ValueError("outside the picture")
    return [(point.real, point.imag) for point in placed]
