import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import LargeBinary, literal, update

from tests.backends import on_both
from tutorgraph.store.compression import compress, decompress
from tutorgraph.store.tables import materials, turns

FROZEN = "28b52ffd6422006500000003400064a0d4db6ea968023b95f244"


@given(st.text(), st.integers(1, 50))
def test_any_text_comes_back(text, times):
    assert decompress(compress(text * times)) == text * times


def test_a_stored_frame_still_opens():
    """It leans on the dictionary, and so fails if that has been changed."""
    assert decompress(bytes.fromhex(FROZEN)) == '"declarations":0,"message":0,' * 10


@on_both
@pytest.mark.parametrize("column", [materials.c.text, turns.c.report], ids=str)
def test_check_names_a_damaged_row(chat, store, run, column):
    chat("Explain tides")
    damaged = literal(compress("The moon pulls. " * 50)[:-1], LargeBinary)
    with store.transaction() as db:
        db.execute(update(column.table).values({column: damaged}))
    code, said = run("check")
    assert (code, f"a row of {column.table.name} cannot be read" in said) == (1, True)
