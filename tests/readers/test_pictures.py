import subprocess
import sys
from io import BytesIO

import docx
import pytest
from PIL import Image

from tests.readers.files import lines, pdf, photo, picture, saved, text_of, together
from tutorgraph.errors import InputError, TutorError
from tutorgraph.library.readers import read
from tutorgraph.library.readers.limits import MAX_PICTURES_SEEN

WORDS = "Osmosis moves water"
TYPED = lines(*["Diffusion spreads a solute from where there is more to where there is less."] * 3)
SCAN = picture(photo(WORDS, size=(600, 850)))


@pytest.fixture
def ocr():
    pytest.importorskip("rapidocr")


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


class Eye:
    def __init__(self, fails=False):
        self.shown = []
        self.fails = fails

    def __call__(self, content, mime_type):
        image = Image.open(BytesIO(content))
        assert image.get_format_mimetype() == mime_type
        self.shown.append(image)
        if self.fails:
            raise TutorError("The model is down")
        return "A cell"


def turned(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clear.png", saved(photo(WORDS, mode="RGBA", ground=(0, 0, 0, 0)), "PNG")),
        ("sideways.webp", saved(photo(WORDS).rotate(90, expand=True), "WEBP")),
    ],
    ids=["transparent", "sideways"],
)
def test_ocr_reads_a_photo(ocr, name, content):
    assert text_of(name, content) == WORDS


@pytest.mark.parametrize("angle", [2, 180, 270])
def test_ocr_keeps_the_order_of_lines_at_any_angle(ocr, angle):
    page = photo(f"{WORDS}\nacross a membrane", size=(800, 400))
    content = saved(page.rotate(angle, expand=True, fillcolor="white"), "PNG")
    assert text_of("a.png", content).split() == f"{WORDS} across a membrane".split()


def test_the_model_sees_a_photo_upright_and_bounded():
    eye = Eye()
    assert text_of("a.JPG", turned(photo(WORDS, size=(4000, 3000))), see=eye) == "A cell"
    width, height = eye.shown[0].size
    assert width > height
    assert width * height < 4_010_000


def test_ocr_stands_in_for_a_model_that_fails(ocr):
    assert text_of("a.jpg", turned(photo(WORDS)), see=Eye(fails=True)) == WORDS


def test_a_model_that_is_down_is_not_asked_about_every_page(no_ocr):
    eye = Eye(fails=True)
    with pytest.raises(InputError, match="The model is down"):
        read("a.pdf", pdf(*[SCAN] * 5), see=eye)
    assert len(eye.shown) == 2


@pytest.mark.parametrize("stamp", [together(), lines("Scanned with a phone", y=20)])
def test_a_scan_is_refused_with_its_cause_and_never_empty(no_ocr, stamp):
    with pytest.raises(InputError, match=r"scan\.pdf is a scan .* needs OCR"):
        read("scan.pdf", pdf(together(SCAN, stamp)))


def test_names_the_scanned_pages_that_it_could_not_read(no_ocr):
    reading = read("mixed.pdf", pdf(TYPED, SCAN, TYPED))
    assert [each.place for each in reading.sections] == ["p. 1", "p. 3"]
    assert [str(each)[:14] for each in reading.unread] == ["p. 2 is a scan"]


def test_only_scans_and_sizeable_figures_go_to_the_model_and_each_once():
    figure = together(TYPED, picture(photo("figure"), 72, 200, 400, 150))
    logo = together(TYPED, picture(photo("logo"), 0, 0, 40, 15))
    eye = Eye()
    reading = read("a.pdf", pdf(logo, SCAN, figure, figure), see=eye)
    assert [each.place for each in reading.sections if "A cell" in each.text] == ["p. 2", "p. 3"]
    assert len(eye.shown) == 2


def word_file(text, pictures):
    document = docx.Document()
    document.add_paragraph(text)
    for image in pictures:
        document.add_picture(BytesIO(saved(image, "PNG")))
    return saved(document)


def test_figures_past_the_limit_are_named():
    figures = [photo(str(number), size=(200, 200)) for number in range(MAX_PICTURES_SEEN + 2)]
    eye = Eye()
    reading = read("a.docx", word_file("Cells", figures), see=eye)
    assert (len(eye.shown), len(reading.unread)) == (MAX_PICTURES_SEEN, 2)


def test_a_word_file_of_photos_is_a_scan(ocr):
    assert text_of("a.docx", word_file("", [photo(WORDS)])) == WORDS


def test_ocr_leaves_no_telemetry_identifier(ocr, tmp_path):
    (tmp_path / "user").mkdir()
    program = (
        "import os, sys; from tutorgraph.library.readers import read;"
        "read('a.png', sys.stdin.buffer.read()); print(os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    shown = subprocess.check_output(
        [sys.executable, "-c", program],
        input=saved(photo(WORDS), "PNG"),
        env={"HOME": str(tmp_path / "user")},
    )
    assert (shown.strip(), list((tmp_path / "user").iterdir())) == (b"1", [])


def test_a_blank_photo_is_refused(ocr):
    with pytest.raises(InputError, match="no text that OCR can make out"):
        read("a.png", saved(photo(""), "PNG"))


@pytest.mark.parametrize("side", [11_000, 14_000])
def test_too_many_pixels_are_refused(side):
    with pytest.raises(InputError, match="over 120 megapixels"):
        read("a.png", saved(Image.new("1", (side, side)), "PNG"), see=Eye())
