"""The deck, progress and plans as Markdown, in the learner's language."""

from collections.abc import Iterable
from datetime import date, timedelta, tzinfo

from tutorgraph.context.digests import plain
from tutorgraph.context.escaping import one_line
from tutorgraph.practice.anki.arrivals import Imported
from tutorgraph.practice.deck import Counts, DueCard, DueDay
from tutorgraph.practice.plans import Outcome, Plan
from tutorgraph.practice.progress import Coverage, Progress
from tutorgraph.prompts import say
from tutorgraph.study.deck.cards import Card
from tutorgraph.study.deck.scheduling import day_of
from tutorgraph.study.exam.goal import Exam
from tutorgraph.study.exam.layout import Day
from tutorgraph.study.mastery import WeakPoint
from tutorgraph.text import Language

LONGEST_TABLE = 31
LONGEST_LIST = 12


def day(when: date, today: date, language: Language) -> str:
    weekday = say(language, "plan.weekdays").split()[when.weekday()]
    month = say(language, "plan.months").split()[when.month - 1]
    text = say(language, "plan.day", weekday=weekday, day=when.day, month=month)
    if when.year == today.year:
        return text
    return say(language, "plan.day_of_year", day=text, year=when.year)


def interval(length: timedelta, language: Language) -> str:
    if not length.days:
        return say(language, "review.minutes", count=length.seconds // 60)
    if length.days < 60:
        return say(language, "review.days", count=length.days)
    if length.days < 365:
        return say(language, "review.months", count=length.days / 30.4)
    return say(language, "review.years", count=length.days / 365)


def counts(queue: Counts, language: Language) -> str:
    kinds = say(language, "review.comma").join(
        say(language, f"review.{kind}", count=getattr(queue, kind))
        for kind in ("learning", "review", "new", "ahead")
        if getattr(queue, kind)
    )
    return paragraphs(
        say(
            language,
            "review.due" if kinds else "review.nothing_due",
            total=queue.total,
            kinds=kinds,
        ),
        _counted(language, "review.new_waiting", queue.new_waiting),
    )


def answer(card: Card) -> str:
    """The back of a card, with what its source says."""
    quote, source = one_line(plain(card.flashcard.quote), 600), one_line(card.flashcard.source)
    support = " — ".join(filter(None, (quote and f"“{quote}”", source)))
    return paragraphs(card.answer, support and f"> {support}")


def ratings(due: DueCard, language: Language) -> str:
    return " · ".join(
        f"**{number}** {say(language, f'review.{rating}')} ({interval(length, language)})"
        for number, (rating, length) in enumerate(due.intervals.items(), start=1)
    )


def imported(result: Imported, language: Language) -> str:
    problems = _shortened([one_line(problem, 300) for problem in result.left_out], language)
    return paragraphs(
        say(language, "review.imported", **vars(result)),
        _counted(language, "review.updated", result.updated),
        _counted(language, "review.duplicates", result.duplicates),
        _counted(language, "review.left_out", len(result.left_out)),
        "\n".join(f"- {problem}" for problem in problems),
    )


def forecast(days: list[DueDay], language: Language) -> str:
    rows = (f"| {day(due.day, days[0].day, language)} | {due.cards} |" for due in days if due.cards)
    return "\n".join([say(language, "progress.forecast"), *rows])


def weak_points(points: list[WeakPoint], language: Language) -> str:
    lines = []
    for point in points:
        topic = one_line(point.topic)
        lines.append(say(language, "progress.weak_point", topic=topic, level=point.level))
        lines += (
            say(
                language,
                "progress.mistake" if mistake.answer.strip() else "progress.unanswered",
                question=one_line(mistake.question),
                answer=one_line(mistake.answer, 80),
                key=one_line(mistake.key),
            )
            for mistake in point.mistakes
        )
    return "\n".join(lines)


def progress(report: Progress, zone: tzinfo, language: Language) -> str:
    blocks = []
    if report.masteries:
        rows = (
            f"| {one_line(mastery.topic)} | {mastery.level:.0%} | {mastery.attempts} "
            f"| {day(day_of(mastery.last, zone), report.today, language)} |"
            for mastery in report.masteries[:LONGEST_TABLE]
        )
        blocks.append("\n".join([say(language, "progress.mastery"), *rows]))
        hidden = len(report.masteries[LONGEST_TABLE:])
        blocks.append(_counted(language, "progress.more_topics", hidden))
    if report.weak_points:
        blocks += say(language, "progress.weak"), weak_points(report.weak_points, language)
    any_due = any(due.cards for due in report.forecast)
    if any_due or report.counts.total or report.counts.new_waiting:
        blocks += say(language, "progress.cards"), counts(report.counts, language)
        blocks.append(forecast(report.forecast, language) if any_due else "")
    if report.documents:
        lines = (_coverage(document, language) for document in report.documents[:LONGEST_LIST])
        blocks += say(language, "progress.documents"), "\n".join(lines)
        blocks.append(_counted(language, "review.and_more", len(report.documents[LONGEST_LIST:])))
    return paragraphs(*blocks) or say(language, "progress.nothing")


def _coverage(document: Coverage, language: Language) -> str:
    never = [
        one_line(part.title) or say(language, "progress.part", number=number)
        for number, part in enumerate(document.parts, start=1)
        if not part.practised
    ]
    count, name = len(document.parts), one_line(document.name)
    line = say(language, "progress.practised", name=name, done=count - len(never), count=count)
    return line + say(language, "progress.never", parts=_listed(never, language)) * bool(never)


def outcome(result: Outcome, today: date, language: Language) -> str:
    if exam := result.cancelled:
        name, when = one_line(exam_name(exam, language)), day(exam.day, today, language)
        return say(language, "plan.cancelled", exam=name, day=when)
    return paragraphs(*(plan(one, language) for one in result.plans)) or say(language, "plan.none")


def exam_name(exam: Exam, language: Language) -> str:
    return say(language, "plan.named_exam" if exam.title else "plan.exam", title=exam.title)


def plan(current: Plan, language: Language) -> str:
    exam, days = current.exam, current.layout.days
    today, name = days[0].day, one_line(exam_name(exam, language))
    heading = say(language, "plan.heading", exam=name, day=day(exam.day, today, language))
    if not exam.parts and not current.cards:
        return paragraphs(heading, say(language, "plan.empty"))
    guessed = [one_line(part.title) for part in exam.parts if not part.document]
    rows = (_row(one, today, language) for one in days[:LONGEST_TABLE])
    summary = {"days": (exam.day - today).days, "done": len(current.done), "cards": current.cards}
    return paragraphs(
        heading,
        say(language, "plan.summary", minutes=exam.minutes, parts=len(exam.parts), **summary),
        _shortfall(current, language),
        "\n".join([say(language, "plan.table"), *rows]),
        _counted(language, "plan.more_days", len(days[LONGEST_TABLE:])),
        say(language, "plan.estimated", parts=_listed(guessed, language)) * bool(guessed),
        _counted(language, "plan.other_cards", current.other_cards),
        say(language, "plan.how") * bool(exam.parts),
    )


def _shortfall(current: Plan, language: Language) -> str:
    if current.layout.fits:
        return ""
    parts = [one_line(sitting.part.title) for sitting in current.layout.left_over]
    return paragraphs(
        say(language, "plan.too_much", minutes=current.exam.minutes, needed=current.minutes_needed),
        say(language, "plan.parts_left_over", parts=_listed(parts, language)) * bool(parts),
        _counted(language, "plan.reviews_left_over", current.layout.reviews_left_over),
    )


def sittings(planned: Day, language: Language) -> list[str]:
    """A day's study, as plain text."""
    return [
        say(language, "plan.sitting", title=sitting.part.title, minutes=sitting.minutes)
        for sitting in planned.sittings
    ]


def _row(planned: Day, today: date, language: Language) -> str:
    study = say(language, "progress.semicolon").join(map(one_line, sittings(planned, language)))
    study = study or ("–" if planned.cards or planned.day == today else say(language, "plan.free"))
    when = day(planned.day, today, language)
    return f"| {when} | {study} | {planned.cards or '–'} | {planned.minutes or '–'} |"


def _counted(language: Language, phrase: str, count: int) -> str:
    return say(language, phrase, count=count) if count else ""


def _shortened(items: list[str], language: Language) -> list[str]:
    more = _counted(language, "review.and_more", len(items[LONGEST_LIST:]))
    return [*items[:LONGEST_LIST], *filter(None, [more])]


def _listed(items: Iterable[str], language: Language) -> str:
    return say(language, "progress.semicolon").join(_shortened(list(items), language))


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
