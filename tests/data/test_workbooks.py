import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.files import load, rows_of, said, sheet_xml, workbook
from subgrad.errors import InputError, LimitError
from subgrad.limits import LIMITS

TABLE = [["x", "y"], [1.234, 5], [2.5e-7, 6]]


@pytest.mark.parametrize("decimal", [None, "point", "comma"])
def test_true_numbers_do_not_depend_on_the_decimal_mark(decimal):
    assert rows_of(load(workbook(Data=TABLE), decimal)) == [[1.234, 5], [2.5e-7, 6]]


def test_the_first_sheet_with_numbers_is_used_and_named():
    dataset = load(workbook(Blank=[], Notes=[["Read me"], ["Made in", "May"]], Data=TABLE))
    assert dataset.y.tolist() == [5, 6]
    assert "sheet 'Data'" in said(dataset)


def test_rows_are_numbered_as_in_the_sheet():
    rows = [[None, "Title"], [None, "x", "y"], [None, 1, 2], [None, "oops", 3], [None, 4, 5]]
    with pytest.raises(InputError, match="'oops' in row 8"):
        load(workbook(Data=sheet_xml(rows, top=5)))


def test_numbers_typed_as_text_are_not_settled_by_true_ones():
    content = workbook(Data=[["x", "y"], ["1,234", 2.5], ["2,000", 3.5]])
    with pytest.raises(InputError, match="Set decimal"):
        load(content)
    assert rows_of(load(content, "comma")) == [[1.234, 2.5], [2, 3.5]]


@pytest.mark.parametrize(
    "far",
    [
        '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        '<row r="4"><c s="0" r="CAA900000"><v>1</v></c></row>',
        '<row r="900000">' + "<c><v>1</v></c>" * 2000 + "</row>",
    ],
    ids=["corner", "misplaced", "no addresses"],
)
def test_a_far_cell_is_refused_before_its_rectangle_is_allocated(far):
    with pytest.raises(LimitError):
        load(workbook(Data=sheet_xml(TABLE) + far))


def test_far_formatting_costs_nothing():
    far = '<row r="1048576"><c r="XFD1048576" s="0"/></row>'
    assert len(load(workbook(Data=sheet_xml(TABLE) + far)).y) == 2


def test_unpacked_size_counts_each_use_of_a_shared_text(monkeypatch):
    monkeypatch.setattr(LIMITS, "max_workbook_bytes", 50_000)
    shared = f"<si><t>{'a' * 10_000}</t></si>"
    uses = "".join(f'<row r="{n}"><c r="C{n}" t="s"><v>0</v></c></row>' for n in range(4, 14))
    assert len(load(workbook(shared, Data=TABLE)).y) == 2
    for content in (
        workbook(shared, Data=sheet_xml(TABLE) + uses),
        workbook(shared * 6, Data=TABLE),
    ):
        with pytest.raises(LimitError, match="MAX_WORKBOOK_BYTES"):
            load(content)


def test_other_archives_and_cut_workbooks():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("data.csv", "x,y\n1,2\n")
    with pytest.raises(InputError, match="not an xlsx"):
        load(packed.getvalue())
    with pytest.raises(InputError, match="damaged"):
        load(workbook(Data=TABLE)[:-30])


@given(st.lists(st.floats(-1e100, 1e100), min_size=2, max_size=20))
def test_every_float_comes_back_exactly(values):
    dataset = load(workbook(Data=[["x", "y"], *([value, 7] for value in values)]))
    assert dataset.X[:, 0].tolist() == values
