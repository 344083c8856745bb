"""Small files of each format, made for the tests."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tutorgraph.library.readers import read


def text_of(name, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return "\n\n".join(section.text for section in read(name, content, **options).sections)


def saved(document, *arguments, **options):
    file = BytesIO()
    document.save(file, *arguments, **options)
    return file.getvalue()


def zipped(parts):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(content):
    archive = ZipFile(BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def photo(text, size=(800, 300), mode="RGB", ground="white"):
    image = Image.new(mode, size, ground)
    ImageDraw.Draw(image).text((30, 100), text, fill="black", font=ImageFont.load_default(44))
    return image


def pdf(*pages, **options):
    """Each page is a function that draws on the canvas."""
    file = BytesIO()
    canvas = Canvas(file, **options)
    for page in pages:
        page(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(*texts, x=72, y=700, font="Helvetica", size=11):
    def draw(canvas):
        canvas.setFont(font, size)
        for number, text in enumerate(texts):
            canvas.drawString(x, y - number * size * 1.25, text)

    return draw


def picture(image, x=0, y=0, width=595, height=842):
    return lambda canvas: canvas.drawImage(
        ImageReader(image), x, y, width, height, preserveAspectRatio=False
    )


def together(*drawings):
    return lambda canvas: [draw(canvas) for draw in drawings]
