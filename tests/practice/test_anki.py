import re
import sqlite3
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
import zstandard
from anki.collection import (
    Collection,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.practice.scene import ZONE, flashcard
from tutorgraph.errors import InputError, NotFoundError
from tutorgraph.practice import deck, wording
from tutorgraph.practice.anki import package
from tutorgraph.practice.anki.exporting import export_apkg
from tutorgraph.practice.anki.importing import import_deck
from tutorgraph.practice.anki.markup import to_html, to_markdown
from tutorgraph.practice.anki.reading import read_deck
from tutorgraph.store import images
from tutorgraph.study.deck.scheduling import day_of

CARDS = [
    flashcard(1, front="Is $a<b$ at $5 and $10?", back="**Yes**", tags=("week 1",), source="p. 3"),
    flashcard(2, kind="reversed", front="猫", back="cat", topic="中文"),
    flashcard(3, kind="cloze", front=r"{{c1::$\frac{1}{x^{2}}$}} of $e^{{{c2::x^{2}}}}$", back=""),
]


def now():
    return datetime.now(UTC)  # Anki compares our times with its own clock


def load(store, content, name="deck.apkg", learner="ada"):
    return import_deck(store, learner, read_deck(name, content), now(), ZONE)


def png():
    saved = BytesIO()
    Image.new("RGB", (4, 4), "red").save(saved, "PNG")
    return saved.getvalue()


def zipped(members):
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Anki:
    def __init__(self, folder):
        self.file = folder / "exchange.apkg"
        self.collection = Collection(str(folder / "collection.anki2"))

    def take(self, content):
        self.file.write_bytes(content)
        options = ImportAnkiPackageOptions(with_scheduling=True)
        request = ImportAnkiPackageRequest(package_path=str(self.file), options=options)
        return self.collection.import_anki_package(request).log

    def give(self, legacy=False):
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=legacy)
        self.collection.export_anki_package(out_path=str(self.file), options=options, limit=None)
        return self.file.read_bytes()

    def card(self, search):
        return self.collection.get_card(self.collection.find_cards(search)[0])

    def review(self, search):
        card = self.card(search)
        card.start_timer()
        self.collection.sched.answerCard(card, 4)


@pytest.fixture
def anki(tmp_path):
    opened = Anki(tmp_path)
    yield opened
    opened.collection.close()


def test_an_edited_card_updates_in_place_and_keeps_its_reviews(records, anki):
    deck.add(records, CARDS, now(), ZONE)
    anki.take(export_apkg(records, now()))
    anki.review("Yes")
    before = anki.card("Yes")
    deck.edit(records, "f1-1", now(), ZONE, back="Certainly")
    log = anki.take(export_apkg(records, now()))
    after = anki.card("Certainly")
    assert (len(log.new), len(log.updated), anki.collection.card_count()) == (0, 1, 5)
    assert (after.id, after.reps, after.due) == (before.id, 1, before.due)
    assert anki.collection.db.scalar("select count() from revlog where cid = ?", after.id) == 1


def test_progress_goes_to_anki_and_comes_back_once(store, records, anki):
    deck.add(records, CARDS, now() - timedelta(3), ZONE)
    deck.rate(records, "f1-1", "good", now() - timedelta(2), ZONE)
    rated = deck.rate(records, "f1-1", "easy", now(), ZONE)
    deck.rate(records, "f2-2", "again", now(), ZONE)
    deck.suspend(records, "f3-1")
    exported = export_apkg(records, now())
    anki.take(exported)
    card, collection = anki.card("Yes"), anki.collection
    expected_days = (day_of(rated.schedule.due, ZONE) - day_of(now(), ZONE)).days
    assert (card.type, card.reps, card.due - collection.sched.today) == (2, 2, expected_days)
    assert collection.db.list("select ease from revlog order by id") == [3, 4, 1]
    assert [len(collection.find_cards(f"is:{one}")) for one in ("suspended", "learn")] == [1, 1]
    assert load(store, anki.give()).reviews == 0
    assert load(store, exported, learner="bo").reviews == 3
    with store.read("bo") as other:
        assert deck.search(other, "yes").cards[0].schedule.due == rated.schedule.due


def test_anki_shows_maths_gaps_tags_and_sources(records, anki):
    deck.add(records, CARDS, now(), ZONE)
    anki.take(export_apkg(records, now()))
    basic = anki.card("tag:week_1")
    assert basic.question().endswith(r"Is \(a&lt;b\) at $5 and $10?")
    assert '<strong>Yes</strong><div class="source">p. 3</div>' in basic.answer()
    assert anki.card("deck:tutorgraph::中文 card:2").question().endswith("cat")
    cloze = re.sub("</?span[^>]*>", "", anki.card("frac card:2").question())
    assert cloze.endswith(r"\(\frac{1}{x^{2} }\) of \(e^{[...]}\)")


def test_edits_and_reviews_made_in_anki_come_back(store, records, anki):
    deck.add(records, CARDS, now() - timedelta(minutes=1), ZONE)
    anki.take(export_apkg(records, now()))
    anki.review("Yes")
    for search, field, text in (("Yes", "Back", "H<sub>2</sub>O"), ("frac", "Source", "mine")):
        note = anki.card(search).note()
        note[field] = text
        anki.collection.update_note(note)
    assert not anki.take(export_apkg(records, now())).updated
    result = load(store, anki.give())
    card = deck.get(records, "f1-1")
    assert (result.flashcards, result.updated, result.reviews) == (0, 1, 1)
    assert (card.question, card.answer, card.schedule.stage) == (CARDS[0].front, "H₂O", "review")


def test_our_own_export_adds_nothing_here_and_is_whole_elsewhere(store):
    with store.write("ada") as records:
        deck.add(records, CARDS, now(), ZONE)
        exported = export_apkg(records, now())
    assert load(store, exported).duplicates == 3
    assert load(store, exported, learner="bo").cards == 5
    with store.read("bo") as records:
        first = deck.search(records, "yes").cards[0].flashcard
        assert (first.front, first.back) == (r"Is \(a<b\) at $5 and $10?", "**Yes**")
        assert (first.source, first.topic) == ("p. 3", "")


@pytest.mark.parametrize("form", ["legacy", "current", "colpkg"])
def test_reads_a_note_type_of_the_learners_own_with_its_image(store, anki, tmp_path, form):
    collection, models = anki.collection, anki.collection.models
    model = models.new("Words")
    for name in ("Word", "Meaning", "Picture"):
        models.add_field(model, models.new_field(name))
    for name, question, answer in (
        ("Read", "{{Word}}{{hint:Meaning}}", "{{FrontSide}}<hr>{{Meaning}}"),
        ("See", "{{#Picture}}{{Picture}}{{/Picture}}", "{{Word}}<script>go()</script>"),
    ):
        models.add_template(model, models.new_template(name) | {"qfmt": question, "afmt": answer})
    note = collection.new_note(models.get(models.add(model).id))
    picture = collection.media.write_data("a b é.png", png())
    note.fields = ["犬[sound:inu.mp3]", "<b>dog</b>", f'<img src="{picture}">']
    collection.add_note(note, collection.decks.id("Japanese::Pets"))
    collection.sched.suspend_cards([note.cards()[0].id])
    collection.sched.set_due_date([note.cards()[1].id], "10!")
    if form == "colpkg":
        collection.export_collection_package(str(anki.file), include_media=True, legacy=False)
    content = anki.file.read_bytes() if form == "colpkg" else anki.give(form == "legacy")
    result = load(store, content, "all.colpkg" if form == "colpkg" else "deck.apkg")
    with store.write("ada") as records:
        see, read = deck.search(records, topic="pets").cards
        [name] = images.named_in(see.flashcard)
        assert (read.question, read.answer, read.suspended) == ("犬", "**dog**", True)
        assert (see.question, see.answer) == (f"![](images/{name})", "犬")
        assert 8 <= (see.schedule.due - now()).days <= 10
        assert "Sound is not played" in wording.imported(result, "en")
        assert ZipFile(BytesIO(export_apkg(records, now()))).read("0") == png()
        deck.delete(records, see.id, now())
    with store.read("ada") as records, pytest.raises(NotFoundError):
        images.get(records, name)


@pytest.mark.parametrize(
    ("name", "cards", "reviews", "phrase"),
    [
        ("anki-old.apkg", 1, 0, "hello"),
        ("anki-legacy-reviews.apkg", 13, 26, "Clozes can have [(something that helps)]"),
        ("anki-current-reviews.apkg", 13, 26, "Clozes can have [(something that helps)]"),
        ("anki-notes-export.txt", 10, 0, "Clozes can have [(something that helps)]"),
        ("anki-two-fields.txt", 5, 0, "飲む"),
        ("anki-glossary.csv", 50, 0, "acoustic encoding"),
    ],
)
def test_reads_real_files_once(store, records, shared, name, cards, reviews, phrase):
    content = (shared / "data/formats" / name).read_bytes()
    first, second = load(store, content, name), load(store, content, name)
    assert (first.cards, first.reviews) == (cards, reviews)
    assert (second.cards, second.reviews, second.updated, second.images) == (0, 0, 0, 0)
    assert any(phrase in card.question for card in deck.search(records).cards)


def test_an_occlusion_hides_its_own_shape(store, records, shared):
    load(store, (shared / "data/formats/anki-legacy-reviews.apkg").read_bytes())
    rectangle = deck.search(records, "images/").cards[-1]

    def is_covered(side):
        picture = Image.open(BytesIO(images.get(records, images.REFERENCE.search(side)[1])))
        colour = picture.getpixel((int(picture.width * 0.2), int(picture.height * 0.2)))
        return colour == pytest.approx((255, 142, 142), abs=8)

    assert (is_covered(rectangle.question), is_covered(rectangle.answer)) == (True, False)


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("$a_1*b_2*c$ \\[x\\] $$y$$", r"\(a_1*b_2*c\) \[x\] \[y\]"),
        ("`$x$` <img src=x onerror=go()>", "<code>$x$</code> &lt;img src=x onerror=go()&gt;"),
        ("[a](javascript:go()) ![b](https://example.com/t.png)", "[a](javascript:go()) b"),
        ("$</b><script>$", r"\(&lt;/b&gt;&lt;script&gt;\)"),
    ],
)
def test_markdown_becomes_safe_html(markdown, html):
    assert to_html(markdown) == html


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (r"\(a_1 &lt;<br> b*c\) [$]x[/$]", r"\(a_1 < b*c\) \(x\)"),
        ("<div>10<sup>-3</sup></div><div>2*3*4 &lt;b&gt;</div>", "10⁻³\n\n2\\*3\\*4 \\<b>"),
        ('<a href="javascript:go()">a</a><i style="display:none">b</i>', "a"),
    ],
)
def test_html_becomes_markdown(html, markdown):
    assert to_markdown(html, lambda source: None) == markdown


@given(st.text("ab*_`[]()<>&#!|~;:", min_size=1))
def test_plain_text_survives_the_way_in_and_out(text):
    field = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert to_html(to_markdown(field, lambda source: None)) == field


def test_bad_packages_are_refused_with_their_cause(monkeypatch):
    endless = sqlite3.connect(":memory:")
    endless.execute(
        "create view notes as with n as (select 1 union all select 1 from n) select * from n"
    )
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 2_000_000)
    for content, cause in (
        (b"not a zip", "corrupt"),
        (zipped({"a.txt": ""}), "no Anki collection"),
        (zipped({"collection.anki2": "not a database" * 9}), "damaged"),
        (zipped({"collection.anki2": endless.serialize()}), "damaged"),
        (zipped({"collection.anki21b": zstandard.compress(bytes(9_000_000))}), "over 2 MB"),
    ):
        with pytest.raises(InputError, match=cause):
            read_deck("deck.apkg", content)
    endless.close()


def test_a_name_is_never_a_path(records):
    with pytest.raises(NotFoundError):
        images.get(records, "../../../tutor.db")
