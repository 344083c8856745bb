import re
import zipfile
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.standin import Answer
from tests.standin.tutor import Tutor, as_items
from tutorgraph.store import artifacts
from tutorgraph.store.database import OWNER
from tutorgraph.study.skills.quiz import QUIZ

CHOICE = Tutor().quiz


def keys_of(server, api):
    quiz = api.read("/api/artifacts", skill="quiz")["items"][0]["id"]
    with server.service.services.store.read(OWNER) as records:
        return [question.key[0] for question in QUIZ.items(artifacts.get(records, quiz))]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_study_session(server, api, model, visit, shared, language):
    tab = visit(server, "/app/library", language)
    page, t = tab.page, tab.t
    chapter = shared / f"data/courses/d2l-{language}/02-calculus.md"
    expect(page.get_by_text(t("Nothing here yet", "还没有资料"))).to_be_visible()
    page.locator("input[type=file]").set_input_files(chapter)
    expect(page.locator(".uploads")).to_contain_text(t("Added", "已添加"))

    tab.go("New session", "新会话")
    model.script(t("It is a rate of change [S1].", "导数是瞬时变化率 [S1]。"))
    tab.ask(t("What is a derivative?", "导数是什么？")).locator("button.citation").click()
    session = api.read("/api/sessions")["items"][0]["id"]
    (citation,) = api.turns(session)[0]["citations"]
    cited = page.get_by_role("complementary").locator("[aria-current]")
    expect(cited).to_contain_text(max(re.findall(r"\w+", citation["text"]), key=len))
    expect(cited.locator("mark").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("button.citation")).to_be_focused()

    quiz = tab.ask(t("Quiz me with 2 questions on derivatives", "出2道关于导数的题"))
    first, second = quiz.locator(".question").first, quiz.locator(".question").last
    keys = keys_of(server, api)
    first.locator(".option", has_text=keys[0]).click()
    expect(first).to_contain_text(t("Right", "答对了"))
    tab.button("Hint", "提示", within=second).click()
    expect(second).to_contain_text("Think of")
    second.locator(".option", has_not_text=keys[1]).first.click()
    expect(second).to_contain_text(t("Not quite", "不对"))
    expect(second).to_contain_text("is unrelated")
    expect(quiz.locator(".score")).to_contain_text("1 / 2")
    expect(page.get_by_role("article")).to_have_count(2)

    tab.go("Today", "今天")
    page.get_by_role("link", name=t("Start review", "开始复习")).click()
    expect(page.locator(".face")).to_contain_text(keys[1])
    expect(page.locator(".face")).not_to_contain_text("fits")
    page.keyboard.press("Space")
    expect(page.locator(".face")).to_contain_text(f"Only {keys[1]} fits")
    page.keyboard.press("4")
    expect(page.get_by_text(t("That’s all for now", "复习完了"))).to_be_visible()

    tab.go("Cards", "卡片")
    deck = tab.downloaded(tab.button("Export to Anki", "导出到 Anki"))
    assert deck.suggested_filename.endswith(".apkg")
    with zipfile.ZipFile(deck.path()) as package:
        assert keys[1].encode() in package.read("collection.anki2")

    tab.go("New session", "新会话")
    words = [f"w{number} " for number in range(60)]
    model.tokens_per_second = 30
    model.script(Answer(words))
    expect(tab.send(t("Why is the sky blue?", "天空为什么是蓝的？"))).to_contain_text("w3")
    asked = len(model.requests)
    page.reload()
    reply = page.get_by_role("article")
    expect(reply).to_have_attribute("aria-busy", "false")
    expect(reply.locator(".prose")).to_contain_text("".join(words).strip())
    assert reply.inner_text().count("w0 ") == 1
    assert len(model.requests) == asked


def test_a_question_can_be_answered_while_the_next_is_written(tab, model):
    questions = [CHOICE(answer="Chlorophyll"), CHOICE(kind="fill", answer="42", distractors=[])]
    whole = as_items(*questions).text
    cut = whole.index('}, {"kind"') + 2
    model.tokens_per_second = 20
    model.script(Answer([whole[:cut], *" " * 70, whole[cut:]]))
    quiz = tab.send("Quiz me with 2 questions on leaves")
    quiz.locator(".option", has_text="Chlorophyll").click()
    expect(quiz).to_contain_text("It will be marked when the quiz is complete.")
    expect(quiz.locator(".verdict")).to_have_text("Right")
    model.tokens_per_second = None
    tab.field("Your answer").fill("41")
    tab.page.keyboard.press("Enter")
    expect(quiz).to_contain_text("Answer: 42")
    model.script('{"reasoning": "It is ambiguous.", "answer": "", "flawed": true}')
    tab.button("Dispute the key").last.click()
    expect(quiz).to_contain_text("Withdrawn")
    tab.page.reload()
    expect(quiz.locator(".score")).to_contain_text("1 / 1")


def test_every_kind_of_question_is_answered_by_keyboard(tab, model):
    several = CHOICE(kind="multi", answer="Iron", also_right=["Copper"])
    judged = CHOICE(kind="truefalse", answer="false", distractors=[])
    short = CHOICE(kind="short", answer="It loses electrons to oxygen", distractors=[])
    model.script(as_items(several, judged, short))
    quiz = tab.ask("Quiz me with 3 questions on metals")
    for metal in ("Copper", "Iron"):
        quiz.locator(".option", has_text=metal).press("Space")
    tab.button("Answer").first.press("Enter")
    tab.button("True").press("Enter")
    expect(quiz.locator(".verdict")).to_have_text(["Right", "Not quite"])
    expect(quiz.locator("[data-verdict=wrong]")).to_have_text("True")
    expect(quiz.locator("[data-verdict=right][aria-pressed=true]")).to_have_count(2)
    model.script(Answer("No such model", status=404))
    tab.field("Your answer").fill("Air takes some of its charge")
    tab.page.keyboard.press("Enter")
    tab.button("I got it right").press("Enter")
    expect(quiz.locator(".score")).to_contain_text("2 / 3")


def test_a_table_of_cards_is_imported_and_searched(server, visit):
    tab = visit(server, "/app/cards")
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": "猫,cat\n狗,dog\n".encode()}
    tab.page.locator("input[type=file]").set_input_files(table)
    expect(tab.page.get_by_text("a.csv: 2 cards added")).to_be_visible()
    tab.field("Search cards").fill("猫")
    expect(tab.page.locator(".deck > li")).to_contain_text(["cat"])
    expect(tab.page.locator(".deck > li")).to_have_count(1)


def test_a_deleted_card_is_restored(server, visit):
    tab = visit(server, "/app/cards")
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": "猫,cat\n".encode()}
    tab.page.locator("input[type=file]").set_input_files(table)
    tab.button("Delete card").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(tab.page.locator(".deck > li")).to_have_count(0)
    tab.page.get_by_text("Recently deleted").click()
    tab.button("Restore").click()
    expect(tab.page.locator(".deck > li")).to_contain_text(["cat"])
    expect(tab.page.get_by_text("Recently deleted")).to_have_count(0)


def test_cards_flip_are_edited_and_reviewed_without_waiting(tab, api):
    page = tab.page
    made = tab.ask("Make 3 flashcards on cells")
    tab.button("Edit card").click()
    tab.field("Back").fill("The powerhouse")
    tab.submit()
    tab.button("Flip").click()
    expect(made.locator(".flashcard")).to_have_text("The powerhouse")

    page.goto("/app/review")
    front = page.locator(".face .prose").first
    first, held = front.inner_text(), []
    page.route("**/api/reviews?*", lambda route: held.append(route), times=1)
    for left in ("2 left", "1 left"):
        page.keyboard.press("Space")
        page.keyboard.press("4")
        expect(page.get_by_text(left)).to_be_visible()
    assert api.read("/api/reviews/due")["counts"]["reviewed_today"] == 0
    page.keyboard.press("z")
    page.keyboard.press("z")
    expect(front).to_have_text(first)
    with page.expect_response("**/api/reviews/due?language=en*"):
        held[0].continue_()
    assert api.read("/api/reviews/due")["counts"]["new"] == 3


def test_a_mind_map_folds_zooms_exports_and_leads_on(tab, api):
    drawn = tab.ask("Make a mind map of cells")
    nodes = drawn.locator(".node")
    expect(nodes).to_have_count(11)
    width = nodes.first.bounding_box()["width"]
    drawn.locator(".fold").nth(1).click()
    expect(nodes).to_have_count(10)
    tab.button("Zoom in").click()
    assert nodes.first.bounding_box()["width"] > width
    tab.button("Export").click()
    label = nodes.nth(1).inner_text()
    assert label in tab.downloaded(tab.button("OPML")).path().read_text()
    nodes.nth(1).click()
    tab.button("Quiz me").click()
    expect(tab.page.locator("[data-skill=quiz] h2")).to_contain_text(label)


def test_notes_print_alone_with_their_sources(tab, api, model):
    api.upload("cells.md", "# Cells\n\n" + "The mitochondrion makes ATP for the cell. " * 9)
    tab.ask("hello")
    model.script("It makes ATP [S1].")
    tab.ask("Make notes on cells.md")
    sources = tab.page.locator(".artifact").get_by_role("listitem")
    expect(sources).to_have_count(0)
    tab.page.evaluate("window.print = () => {}")
    tab.button("Print").click()
    tab.page.emulate_media(media="print")
    expect(sources).to_contain_text("cells.md")
    for other in (".message", ".sidebar", ".composer", ".exports .button"):
        expect(tab.page.locator(other).first).to_be_hidden()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_plan_and_a_mock_exam(server, api, visit, language):
    api.upload("cells.md", "# Cells\n\n" + "The mitochondrion makes ATP for the cell. " * 40)
    tab = visit(server, "/app/today", language)
    page, t = tab.page, tab.t
    tab.button("Plan for an exam", "制定备考计划").click()
    tab.field("Day of the exam", "考试日期").fill(str(date.today() + timedelta(days=9)))  # noqa: DTZ011
    tab.submit()
    expect(page.locator(".day").first).to_contain_text("Cells")

    page.evaluate("const now = Date.now; Date.now = () => now() + 3_600_000; 0")  # a wrong clock
    tab.button("Sit a mock exam", "来一场模拟考试").click()
    tab.field("Topic", "主题").fill(t("algebra", "代数"))
    tab.field("Questions", "题数").fill("2")
    tab.field("Minutes", "分钟").fill("7")
    tab.submit()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"6:\d\d"))
    expect(page.locator("[data-skill=quiz] h2")).to_have_text(t("algebra", "代数"))
    page.locator(".option", has_text=keys_of(server, api)[0]).click()
    expect(page.get_by_text(t("1 of 2 answered", "已答 1 / 2"))).to_be_visible()
    expect(page.locator(".verdict")).to_have_count(0)
    tab.button("Hand in", "交卷").click()
    expect(page.locator(".score")).to_contain_text("1 / 2")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_examples_are_about_the_newest_document(server, api, visit, shared, language):
    chapter = shared / f"data/courses/d2l-{language}/02-calculus.md"
    document = api.upload(chapter.name, chapter.read_text("utf-8"))
    tab = visit(server, "/app", language)
    for place, skill in enumerate(["notes", "quiz", "flashcards", "mindmap"]):
        tab.go("New session", "新会话")
        tab.page.locator(".examples button").nth(place).click()
        made = tab.page.locator(f"[aria-busy=false] [data-skill={skill}] header h2")
        expect(made).to_have_text(re.compile(f"^{document['title']}"))


def test_a_finished_quiz_and_an_unpractised_part_lead_to_more(tab, api):
    api.upload("cells.md", "# Cells\n\n" + "The mitochondrion makes ATP for the cell. " * 40)
    tab.ask("/quiz 1 algebra")
    tab.button("I don’t know").click()
    expect(tab.page.locator(".verdict")).to_have_text("Not answered")
    tab.button("More questions").click()
    expect(tab.page.locator("[data-skill=quiz] h2")).to_have_text(["algebra"] * 2)
    tab.page.get_by_role("link", name="Review what you missed").click()
    expect(tab.page.locator(".face")).to_contain_text("algebra")
    tab.go("Today")
    tab.button("Cells").click()
    expect(tab.page.get_by_role("complementary")).to_contain_text("mitochondrion")
    tab.button("Quiz me on Cells").click()
    expect(tab.page.locator(".question")).to_have_count(5)


@pytest.mark.parametrize("ending", ["hand in", "time"])
def test_a_mock_exam_is_handed_in_with_what_was_typed_and_ticked(tab, model, ending):
    several = CHOICE(kind="multi", answer="Iron", also_right=["Copper"])
    model.script(as_items(several, CHOICE(kind="fill", answer="42", distractors=[]), CHOICE()))
    mock = tab.ask("Give me a mock exam on metals, 3 questions, 5 minutes")
    for metal in ("Copper", "Iron"):
        mock.locator(".option", has_text=metal).click()
    tab.field("Your answer").fill("42")
    if ending == "hand in":
        tab.button("Hand in").click()
    else:
        tab.page.evaluate("const now = Date.now; Date.now = () => now() + 300_000; 0")
    expect(mock.locator(".score")).to_contain_text("2 / 3")
