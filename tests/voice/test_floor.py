import pytest

from tutorgraph.checkpoints.leases import Lease
from tutorgraph.coach.cues import Cue
from tutorgraph.voice.floor import Floor, may_send
from tutorgraph.voice.steering import Steering, Waiting
from tutorgraph.voice.turn import SpokenTurn, as_written

AT_ONCE = ("urgent", "high", "normal")
ALL = (*AT_ONCE, "low")


@pytest.mark.parametrize(
    ("holder", "idle", "silent", "sent"),
    [
        ("learner", 0, 0, ()),
        ("learner", 5, 5, ()),  # a pause for thought
        ("tool", 5, 5, ()),
        ("tutor", 0, 0, AT_ONCE),  # the microphone hears the loudspeaker
        ("tutor", 5, 5, AT_ONCE),
        ("thinking", 0, 0.5, AT_ONCE),
        ("thinking", 0, 0.1, ()),  # they have gone on, and the transcript is behind
        ("thinking", 5, 5, AT_ONCE),
        ("nobody", 5, 0.1, ()),
        ("nobody", 5, 1, AT_ONCE),
        ("nobody", 1, 5, AT_ONCE),
        ("nobody", 2, 2, ALL),
    ],
)
def test_when_a_cue_may_be_sent(holder, idle, silent, sent):
    assert tuple(p for p in ALL if may_send(p, holder, idle=idle, silent=silent)) == sent


STEPS = {
    "words": lambda floor, now: floor.hear(now, finished=False),
    "sentence": lambda floor, now: floor.hear(now, finished=True),
    "audio": lambda floor, now: floor.play(0.1, now),
    "call": lambda floor, now: floor.give("tool", now),
    "cue": Floor.cue,
    "interrupted": Floor.interrupt,
    "complete": Floor.complete,
    "…": lambda floor, now: None,
}


@pytest.mark.parametrize(
    ("steps", "holder"),
    [
        ("words", "learner"),
        ("words sentence", "thinking"),
        ("sentence words", "learner"),
        ("audio words", "tutor"),
        ("sentence audio complete", "nobody"),
        ("audio interrupted complete", "learner"),
        ("audio cue interrupted complete", "thinking"),
        ("audio cue interrupted complete audio complete", "nobody"),
        ("audio cue interrupted complete audio interrupted complete", "learner"),
        ("cue audio … … interrupted complete", "learner"),
        ("call complete", "tool"),
    ],
)
def test_who_has_the_floor(steps, holder):
    floor = Floor(0)
    for number, step in enumerate(steps.split()):
        STEPS[step](floor, number / 2)
    assert floor.holder == holder


def test_there_is_no_quiet_while_the_page_still_plays():
    floor = Floor(0)
    floor.play(30, now=1)
    assert not floor.has_stalled(30)
    floor.complete(5)
    assert [floor.allows("low", now) for now in (10, 32, 33)] == [False, False, True]


def turn():
    return SpokenTurn(Lease("learner", "s", "t"))


def waiting(purpose, within=None):
    return Waiting.of(Cue(purpose=purpose, text=purpose), within)


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ("recall", "comfort", "comfort"),
        ("comfort", "recall", "comfort"),
        ("ease_off", "check_in", "ease_off"),
        ("comfort", "crisis", "crisis"),
        ("crisis", "comfort", "crisis"),
    ],
)
def test_the_higher_cue_wins_and_the_other_is_not_kept(first, second, kept):
    steering = Steering()
    steering.offer(waiting(first))
    steering.offer(waiting(second))
    assert steering.take().text == kept
    assert steering.waiting is None


def test_a_turn_gets_the_same_cue_once():
    steering, one = Steering(), turn()
    steering.offer(waiting("comfort", one))
    steering.take()
    steering.offer(waiting("comfort", one))
    assert steering.waiting is None
    steering.offer(waiting("crisis", one))
    assert steering.waiting.text == "crisis"


@pytest.mark.parametrize(("purpose", "kept"), [("recall", False), ("comfort", True)])
def test_a_memory_is_dropped_once_the_reply_is_over(purpose, kept):
    steering = Steering()
    steering.offer(waiting(purpose, turn()))
    steering.tutor_finished()
    assert (steering.waiting is not None) == kept


@pytest.mark.parametrize(
    ("transcript", "written"),
    [
        (" 记住 我 的 考试 在 周五 。", "记住我的考试在周五。"),
        ("讲讲 DNA 复制", "讲讲 DNA 复制"),
        (" <noise> ", ""),
        ("a\0b", "ab"),
        ("Um, remember that, uh, I like diagrams", "remember that, I like diagrams"),
        ("嗯，记住，呃，我喜欢图表", "记住，我喜欢图表"),
        ("那个，忘掉这件事", "忘掉这件事"),
        ("那个公式是什么", "那个公式是什么"),
        ("嗯。", "嗯。"),
        ("Uh-huh, the sum is 5 um", "Uh-huh, the sum is 5 um"),
    ],
)
def test_transcripts_are_read_as_if_written(transcript, written):
    assert as_written(transcript) == written
