from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar
from sqlalchemy import select

from tests.practice.scene import NOW, TODAY, ZONE, attempt, flashcard, later
from tutorgraph.errors import InputError
from tutorgraph.library.documents import add_text
from tutorgraph.library.scope import named_scope
from tutorgraph.library.search.indexing import index_pending
from tutorgraph.practice import attempts, deck, plans, progress, wording
from tutorgraph.practice.calendar import export_ics
from tutorgraph.practice.maintenance import recover_decks
from tutorgraph.store import card_tables, exams
from tutorgraph.study.exam.goal import Part
from tutorgraph.study.exam.layout import Work, lay_out, minutes_needed
from tutorgraph.study.exam.request import read_request


def tell(store, message, now=NOW, scope=None, language="en"):
    request = read_request(message, now.date())
    return plans.apply(store, "ada", request, scope, now, ZONE, exam_id=message, language=language)


def review_daily(records, days):
    """The days on which each card was seen by a learner who clears the queue."""
    seen = {}
    for day in days:
        while due := deck.next_card(records, later(day), ZONE):
            deck.rate(records, due.card.id, "easy", later(day), ZONE)
            seen.setdefault(due.card.id, []).append(day)
    return seen


@pytest.fixture
def book(store):
    sections = "".join(
        f"# Chapter {chapter}\n\n"
        + "".join(f"## {name} {chapter}\n\n{'Cells divide and grow. ' * 200}\n\n" for name in "AB")
        for chapter in (3, 6, 7, 8)
    )
    document = add_text(store, "ada", sections, name="Book").document
    index_pending(store, "ada")
    return document


def test_a_card_due_in_20_days_is_seen_before_an_exam_in_9(store, records):
    deck.add(records, [flashcard(1)], later(-30), ZONE)
    deck.rate(records, "f1-1", "easy", later(-9), ZONE)
    assert deck.rate(records, "f1-1", "easy", later(-1), ZONE).schedule.due > later(20)
    tell(store, "exam in 9 days, covering everything")
    assert sum(day.cards for day in deck.forecast(records, NOW, ZONE, days=9)) == 1
    assert max(review_daily(records, range(9))["f1-1"]) >= 6


def test_every_card_and_sibling_is_seen_in_the_last_days_of_each_exam(store, records):
    cloze = flashcard(0, kind="cloze", front="".join(f"{{{{c{n}::x}}}} " for n in range(1, 9)))
    deck.add(records, [cloze, *map(flashcard, range(1, 30))], NOW, ZONE)
    tell(store, "my maths exam is in 3 days, 5 minutes a day")
    tell(store, "my physics exam is in 9 days, 5 minutes a day")
    deck.add(records, [flashcard(99)], NOW, ZONE)
    seen = review_daily(records, range(9))
    assert len(seen) == 38
    assert all(2 in days and max(days) >= 6 for days in seen.values())


def test_buttons_show_the_exam_and_cancelling_it_restores_the_schedule(store, records):
    deck.add(records, [flashcard(1)], NOW, ZONE)
    tell(store, "exam in 4 days")
    assert deck.next_card(records, NOW, ZONE).intervals["easy"] == timedelta(days=3)
    deck.rate(records, "f1-1", "easy", NOW, ZONE)
    assert deck.counts(records, later(3), ZONE).review == 1
    assert tell(store, "cancel my exam").cancelled.day == date(2027, 3, 5)
    assert deck.counts(records, later(3), ZONE).total == 0


def test_counts_agree_with_the_queue_and_spare_minutes_end(store, records):
    deck.add(records, map(flashcard, range(60)), NOW, ZONE)
    tell(store, "exam in 18 days, 5 minutes a day")
    counts = deck.counts(records, NOW, ZONE)
    assert (counts.new, counts.ahead) == (10, 10)
    assert len(deck.due_cards(records, NOW, ZONE, limit=99)) == 20
    assert len(review_daily(records, [0])) == 20


def test_a_subject_narrows_the_cards_only_if_some_carry_it(store, records):
    deck.add(records, [flashcard(1, topic="Biology::Cells"), flashcard(2, topic="War")], NOW, ZONE)
    assert tell(store, "my biology exam is on Friday").plans[0].cards == 1
    assert tell(store, "my history exam is on Friday").plans[0].cards == 2


def test_plans_the_named_chapters_and_adjusts_to_what_was_done(store, records, book):
    message = "My exam is on 8 March, chapters 3, 6 and 8, 20 minutes a day"
    scope = named_scope(store, "ada", message)
    [plan] = tell(store, message, scope=scope).plans
    titles = [part.title for part in plan.exam.parts]
    assert titles == [f"Book › Chapter {number}" for number in (3, 6, 8)]
    planned = sum(day.minutes for day in plan.layout.days)
    assert plan.layout.fits
    assert planned == sum(part.minutes for part in plan.exam.parts) > 40

    [late] = plans.ahead(records, later(5), ZONE)
    assert not late.layout.fits
    assert f"It needs about {-(-planned // 2)}" in wording.plan(late, "en")

    first = plan.exam.parts[0]
    for number in range(first.first, first.last + 1):
        attempts.record(records, attempt(number, 1, document=book.id, passage=number))
    [late] = plans.ahead(records, later(5), ZONE)
    assert (late.done, late.layout.fits) == ((first,), True)

    for _ in range(2):
        [ticked] = tell(store, "I finished today's reading", later(5)).plans
        assert [day.minutes for day in ticked.layout.days] == [0, late.layout.days[1].minutes]


def test_later_messages_amend_the_plan(store, records):
    assert tell(store, "make it 30 minutes a day") is None
    tell(store, "my biology exam is on 15 April, 40 minutes a day")
    tell(store, "make it 25 minutes a day")
    tell(store, "my exam moved to the 20th")
    tell(store, "my physics exam is on Friday")
    tell(store, "my physics exam was postponed by a week")
    saved = [plan.exam for plan in plans.ahead(records, NOW, ZONE)]
    assert [(exam.title, exam.day, exam.minutes) for exam in saved] == [
        ("physics", date(2027, 3, 12), 30),
        ("biology", date(2027, 4, 20), 25),
    ]
    with pytest.raises(InputError, match="好几场考试"):
        tell(store, "考试推迟一周", language="zh")
    with pytest.raises(InputError, match="“03/04” could be day/month"):
        tell(store, "my exam is on 03/04")


@given(
    st.lists(st.integers(1, 90), max_size=8),
    st.lists(st.integers(0, 200), min_size=1, max_size=9),
    st.integers(5, 120),
)
def test_a_layout_keeps_to_the_minutes_and_loses_nothing(lengths, reviews, minutes):
    days = tuple(TODAY + timedelta(n) for n in range(len(reviews)))
    parts = tuple(Part(title=str(n), minutes=length) for n, length in enumerate(lengths))
    due = Counter(dict(zip(days, reviews, strict=True)))
    work = Work(days=days, reviews=due, spent_today=0, read_today=False, parts=parts)
    layout = lay_out(work, minutes)
    sittings = [*layout.left_over, *(sitting for day in layout.days for sitting in day.sittings)]
    assert max(day.minutes for day in layout.days) <= minutes
    assert sum(sitting.minutes for sitting in sittings) == sum(lengths)
    assert sum(day.cards for day in layout.days) + layout.reviews_left_over == sum(reviews)
    assert lay_out(work, minutes_needed(work)).fits
    assert layout.fits == (minutes_needed(work) <= minutes)


def test_the_calendar_keeps_its_uids_when_the_plan_changes(records):
    def events(now):
        content = export_ics(plans.ahead(records, now, ZONE), "ada", now, "zh")
        return {str(event["uid"]): event for event in Calendar.from_ical(content).walk("VEVENT")}

    plans.create(records, "e", date(2027, 3, 4), NOW, ZONE, title="a;b\nEND:VEVENT", topics=["x"])
    before = events(NOW)
    plans.change(records, "e", later(hours=1), ZONE, day=date(2027, 3, 5))
    after = events(later(hours=1))
    assert (len(before), len(after), before.keys() < after.keys()) == (4, 5, True)
    assert all(after[uid]["sequence"] > before[uid]["sequence"] for uid in before)
    exam = after[list(before)[-1]]
    assert (exam["summary"], exam["dtstart"].dt) == ("a;b END:VEVENT考试", date(2027, 3, 5))


def test_progress_names_what_was_never_practised(store, book):
    with store.write("ada") as records:
        attempts.record(records, attempt(1, 0, topic="a|b <i>", document=book.id, passage=0))
        deck.add(records, [flashcard(1)], NOW, ZONE)
        report = progress.report(records, NOW, ZONE)
    text = wording.progress(report, ZONE, "en")
    assert "1 of 4 parts practised. Never practised: Chapter 6; Chapter 7; Chapter 8." in text
    assert r"| a\|b \<i> | 25% | 1 | Mon 1 Mar |" in text
    assert "You said “salt”; the answer is “water”." in text
    assert "從未練習" in wording.progress(report, ZONE, "zh-Hant")


def test_a_topic_that_heads_a_whole_document_takes_all_of_it(store):
    text = "# 微积分\n\n引言。\n\n" + "".join(
        f"## {n}\n\n{'函数在变化。' * 99}\n\n" for n in ("导数", "梯度")
    )
    add_text(store, "ada", text, name="02")
    index_pending(store, "ada")
    [plan] = tell(store, "明天考试，考微积分").plans
    assert [part.title.rpartition(" ")[2] for part in plan.exam.parts][-2:] == ["导数", "梯度"]


def test_a_large_deck_is_timed_in_batches_and_finished_after_a_crash(store, records, monkeypatch):
    monkeypatch.setattr(exams, "_CARDS_AT_ONCE", 4)
    deck.add(records, map(flashcard, range(10)), NOW, ZONE)
    assert tell(store, "exam in 9 days").plans[0].cards == 10
    exam = plans.change(records, "exam in 9 days", NOW, ZONE, minutes=40)  # and then the crash
    deck.rate(records, "f9-1", "good", NOW, ZONE)
    assert len(exams.schedules(records, exam.id)) == 5
    recover_decks(store, lambda _: ZONE)
    assert len(exams.schedules(records, exam.id)) == 10
    plans.cancel(records, exam.id)
    assert plans.ahead(records, NOW, ZONE) == []
    recover_decks(store, lambda _: ZONE)
    assert records.db.execute(select(card_tables.exams)).all() == []
