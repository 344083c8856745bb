import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import psutil
import pytest

from tests.readers import bombs, faulty_readers
from tests.readers.files import photo, saved
from tutorgraph.errors import InputError, TutorError
from tutorgraph.library import documents
from tutorgraph.library.readers.limits import GIGABYTE, MEGABYTE, WorkerLimits
from tutorgraph.library.readers.workers import pool
from tutorgraph.library.readers.workers.pool import run_in_worker
from tutorgraph.library.readers.workers.scheduler import FairScheduler
from tutorgraph.prompts.errors import translated
from tutorgraph.store import materials


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "`condition` was still false after 30 seconds"
        time.sleep(0.01)


@pytest.fixture
def set_limits(monkeypatch):
    def set_values(cpu_seconds=60, memory_bytes=GIGABYTE):
        limits = WorkerLimits(cpu_seconds, memory_bytes)
        monkeypatch.setattr(pool, "get_worker_limits", lambda _: limits)

    return set_values


def test_a_worker_is_another_process_and_is_reused():
    pids = {run_in_worker("ada", faulty_readers.get_pid, "a", b"") for _ in range(3)}
    assert len(pids) == 1 and os.getpid() not in pids


@pytest.mark.parametrize(
    ("reader", "limits", "expected_cause"),
    [
        (faulty_readers.spin_forever, {"cpu_seconds": 0.3}, "takes over 0 seconds"),
        (faulty_readers.allocate_forever, {"memory_bytes": 200 * MEGABYTE}, "needs over 0.2 GB"),
        (faulty_readers.crash, {}, "made its reader crash"),
    ],
)
def test_a_runaway_reader_is_stopped_and_replaced(set_limits, reader, limits, expected_cause):
    pid = run_in_worker("ada", faulty_readers.get_pid, "a", b"")
    set_limits(**limits)
    with pytest.raises(InputError, match=f"^a.pdf {expected_cause}") as raised:
        run_in_worker("ada", reader, "a.pdf", b"")
    assert "读取 a.pdf" in translated("zh", str(raised.value))
    assert not psutil.pid_exists(pid)
    set_limits()
    assert run_in_worker("ada", faulty_readers.get_pid, "a", b"") != pid


def test_an_expensive_document_is_refused_and_nothing_is_stored(store, set_limits):
    set_limits(cpu_seconds=1)
    with pytest.raises(InputError, match="takes over 1 seconds"):
        documents.add_file(store, "ada", "a.docx", bombs.build_docx(1_000_000))
    with store.read("ada") as records:
        assert not materials.exist(records, "document")


def test_time_spent_on_a_picture_does_not_count(set_limits):
    run_in_worker("ada", faulty_readers.get_pid, "a", b"")
    set_limits(cpu_seconds=0.4)
    assert run_in_worker("ada", faulty_readers.transcribe_slowly, "a", b"") == "text"


def test_the_vision_callback_runs_in_the_calling_thread(store):
    def see(image, mime_type):
        return f"{mime_type} in {os.getpid()} {threading.get_ident()}"

    added = documents.add_file(store, "ada", "a.png", saved(photo("a"), "PNG"), see=see)
    with store.read("ada") as records:
        assert materials.text_of(records, added.document.id) == see(b"", "image/jpeg")


def test_the_error_of_a_callback_reaches_the_reader():
    def fail(_):
        raise TutorError("the model is down")

    result = run_in_worker("ada", faulty_readers.call_back, "a", b"", callback=fail)
    assert result == "caught the model is down"


def test_a_script_without_a_main_guard_runs_once_and_its_worker_dies_with_it(tmp_path):
    script = tmp_path / "host.py"
    script.write_text(
        "import os\n"
        "from tests.readers.faulty_readers import spin_forever\n"
        "from tutorgraph.library.readers.workers.pool import run_in_worker\n"
        "def exit_abruptly(pid):\n"
        "    print(pid, flush=True)\n"
        "    os._exit(0)\n"
        "print('started')\n"
        "run_in_worker('ada', spin_forever, 'a', b'', started=exit_abruptly)\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([sys.executable, script], env=environment, text=True)
    started, pid = output.split()
    assert started == "started"
    wait_until(lambda: not is_running(int(pid)))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start_waiting(scheduler, learner, served):
    def acquire():
        with scheduler.acquire_slot(learner):
            served.append(learner)

    expected_count, thread = scheduler.waiting_count + 1, threading.Thread(target=acquire)
    thread.start()
    wait_until(lambda: scheduler.waiting_count == expected_count)
    return thread


def test_one_learner_cannot_take_every_slot():
    scheduler, served = FairScheduler(4), []
    with ExitStack() as held:
        for _ in range(2):
            held.enter_context(scheduler.acquire_slot("ada"))
        thread = start_waiting(scheduler, "ada", served)
        for learner in ("bo", "cy"):
            held.enter_context(scheduler.acquire_slot(learner))
        assert served == []
    thread.join()
    assert served == ["ada"]


def test_waiting_learners_take_turns():
    scheduler, served = FairScheduler(1), []
    with scheduler.acquire_slot("ada"):
        learners = ["ada", "ada", "bo", "bo", "cy"]
        threads = [start_waiting(scheduler, learner, served) for learner in learners]
    for thread in threads:
        thread.join()
    assert served == ["bo", "cy", "ada", "bo", "ada"]
