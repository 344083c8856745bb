from playwright.sync_api import expect

from tests.standin import Answer
from tests.standin.tutor import Tutor, as_items

MATHS = r"$a_1$ $$b_2$$ \(\vec{c}\) \[\sqrt{d}\] cost $5 and $10"
MARKUP = """<img src=x onerror="document.title='ran'"> <script>document.title='ran'</script>

![chart](https://pictures.invalid/a.png) [press](javascript:document.title='ran')

$\\href{https://pictures.invalid}{x} \\includegraphics{https://pictures.invalid/b.png}$

```html
<b>bold</b>
```"""


def test_maths_is_rendered_everywhere_and_prices_stay_text(tab, model):
    def shows_maths(element):
        expect(element.locator(".katex")).to_have_count(4)
        expect(element).to_contain_text("cost $5 and $10")

    model.script(MATHS)
    shows_maths(tab.ask("Why is the sky blue?"))
    model.script(as_items(Tutor().quiz(distractors=[MATHS, "Nothing", "All of it"])))
    shows_maths(tab.ask("/quiz 1 vectors").locator(".options"))
    model.script(as_items({"kind": "basic", "front": MATHS, "back": "Yes"}))
    shows_maths(tab.ask("/flashcards 1 prices").locator(".flashcard"))
    model.script(as_items({"branch": MATHS, "children": []}, {"branch": "Other", "children": []}))
    shows_maths(tab.ask("Make a mind map of roots").locator(".mindmap"))
    tab.page.goto("/app/review")
    shows_maths(tab.page.locator(".face"))


def test_a_reply_stays_text_and_nothing_is_fetched_from_elsewhere(server, tab, model):
    model.script(MARKUP)
    reply = tab.ask("<b>Why</b> is the sky blue?")
    expect(reply.locator(".hljs-name").first).to_have_text("b")
    expect(reply.locator(".katex")).to_be_visible()
    expect(reply).to_contain_text("<script>document.title='ran'</script>")
    expect(reply.locator("img, script, a, b")).to_have_count(0)
    assert all(url.startswith(server.url) for url in tab.requested)


def test_enter_does_not_send_while_an_input_method_composes(tab):
    box = tab.field("Message")
    box.fill("你好")
    devtools = tab.context.new_cdp_session(tab.page)
    devtools.send("Input.imeSetComposition", {"text": "ma", "selectionStart": 2, "selectionEnd": 2})
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    devtools.send("Input.insertText", {"text": "吗"})
    expect(box).to_have_value("你好吗")
    box.press("Enter")
    expect(tab.page.locator(".message")).to_have_text("你好吗")


def test_a_reply_is_stopped_retried_rated_and_redone(tab, model):
    model.script(Answer("Light scatters", reasoning="Think of Rayleigh.", hang=True))
    stopped = tab.send("Why is the sky blue?")
    expect(stopped).to_contain_text("Light")
    expect(stopped.get_by_text("Think of Rayleigh.")).to_be_hidden()
    tab.button("Stop").click()
    expect(stopped).to_have_attribute("aria-busy", "false")

    model.script(Answer("No such model", status=404))
    failed = tab.ask("Why is grass green?")
    model.script("Chlorophyll.")
    tab.button("Try again", within=failed.get_by_role("alert")).click()
    expect(failed).to_contain_text("Chlorophyll.")
    expect(tab.page.get_by_role("article")).to_have_count(2)

    tab.button("Helpful", within=failed).click()
    tab.button("How this was made", within=failed).click()
    expect(failed.locator(".workings")).to_contain_text("stand-in")
    expect(failed.locator(".workings")).to_contain_text("The whole history")
    tab.button("Redo in deep mode", within=failed).click()
    tab.button("How this was made", within=tab.page.get_by_role("article").nth(2)).click()
    expect(tab.page.locator(".workings").last).to_contain_text("deep thinking was asked for")
    tab.go("What the tutor knows")
    expect(tab.page.locator(".metered")).to_contain_text("1 / 1")


def test_a_reply_goes_on_after_the_connection_drops(tab, model):
    tab.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (frame) { window.line = this; send.call(this, frame); };
    }""")
    words = [f"w{number} " for number in range(40)]
    model.tokens_per_second = 25
    model.script(Answer(words))
    reply = tab.send("Why is the sky blue?").locator(".prose")
    expect(reply).to_contain_text("w2")
    tab.page.evaluate("window.line.close()")
    expect(reply).to_contain_text("w20")
    assert "".join(words).startswith(reply.inner_text())
    expect(reply).to_have_text("".join(words))
    assert len(model.requests) == 1


def test_sessions_are_paged_searched_renamed_and_deleted(server, api, model, visit):
    model.respond = lambda _: "Yes."
    for number in range(9):
        api.say(f"Is {number} a number?", session="a/b ?")
    api.say("Tell me of volcanoes", session="other")
    tab = visit(server)
    page, listed = tab.page, tab.page.locator(".session")
    listed.last.get_by_role("link").click()
    expect(page.locator(".message").last).to_be_in_viewport()
    page.locator(".transcript").evaluate("element => element.scrollTo(0, 0)")
    expect(page.locator(".message")).to_have_text([f"Is {n} a number?" for n in range(9)])

    tab.field("Search sessions").fill("volcanoes")
    expect(listed).to_have_count(1)
    listed.hover()
    tab.button("Rename").click()
    tab.field("Title").fill("Geology")
    tab.submit()
    expect(listed).to_contain_text("Geology")
    listed.hover()
    tab.button("Delete session").click()
    tab.submit()
    expect(page.get_by_text("No session matches.")).to_be_visible()


def test_dropped_files_are_attached_and_each_has_its_own_error(tab, model):
    tab.field("Message").wait_for()
    tab.page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["x"], "old.doc"));
        dataTransfer.items.add(new File(["The zorb has nine legs."], "zorb.txt"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }""")
    expect(tab.page.locator("[data-status=failed]")).to_contain_text("save it as .docx")
    expect(tab.page.locator("[data-status=added]")).to_contain_text("zorb.txt")
    expect(tab.ask("What does this say?")).to_contain_text("1 document")
    assert "nine legs" in model.requests[0].prompt


def test_a_long_reply_stays_at_its_start_until_the_learner_goes_on(tab, model):
    tab.ask("Why is the sky blue?")
    quiz = tab.ask("/quiz 8 algebra")
    expect(quiz.locator(".question")).to_have_count(8)
    expect(tab.button("To the end")).to_be_visible()
    expect(quiz.locator(".question").first).to_be_in_viewport()
    model.tokens_per_second = 20
    model.script(Answer([f"Line {number}.\n\n" for number in range(70)]))
    reply = tab.send("Why is grass green?")
    expect(reply).to_contain_text("Line 25.")
    expect(reply.get_by_text("Line 0.")).to_be_in_viewport()
    tab.button("To the end").click()
    expect(reply.get_by_text("Line 69.")).to_be_in_viewport()


def test_the_chinese_page_is_refused_in_chinese(server, visit):
    tab = visit(server, "/app/cards", "zh")
    tab.button("Export to Anki", "导出到 Anki").click()
    expect(tab.page.locator(".toasts")).to_have_text("还没有可导出的卡片。")
    tab.page.locator("input[type=file]").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-"}
    )
    expect(tab.page.get_by_role("alert")).to_contain_text("a.pdf 不是卡片文件")


def test_a_locked_pdf_asks_for_its_password(server, visit, shared):
    tab = visit(server, "/app/library", "zh")
    tab.page.locator("input[type=file]").set_input_files(shared / "data/formats/password.pdf")
    for password, outcome in [("guess", "密码不对"), ("openpassword", "已添加")]:
        tab.button("Enter the password", "输入密码").click()
        tab.page.locator("[type=password]").fill(password)
        tab.submit()
        expect(tab.page.locator(".uploads")).to_contain_text(outcome)


def test_a_reload_finds_a_quiz_behind_its_many_moves(server, api, visit):
    quiz = api.say("/quiz 8 algebra")["artifacts"][0]["id"]
    for number in range(1, 9):
        api.ok("POST", f"/api/quizzes/{quiz}/moves", {"action": "give_up", "number": number})
    expect(visit(server, "/app/chat?session=s").page.locator(".score")).to_contain_text("0 / 8")
