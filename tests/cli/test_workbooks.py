"""Workbooks that LibreOffice and openpyxl wrote, forms that others write, and writing them."""

import datetime
import io
import math
import struct
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from file_tools import assert_same_bits, npy, random_bits
from numpy.testing import assert_array_equal

BOOKS = Path(__file__).resolve().parents[1] / "data" / "workbooks"
CALC = BOOKS / "libreoffice.xlsx"
NAN, INF = math.nan, math.inf
SALES = [[1200, 0.6, 3000, 1], [300, 0.15, 750, 0], [500, 0.25, 1250, 1]]
SHEET = "xl/worksheets/sheet1.xml"


def as_bytes(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def book_of(rows, number_format=None):
    """The format is that of the first column."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["A"] if number_format else []:
        cell.number_format = number_format
    return book


def rewritten(content, change):
    """`change` gets the name and the bytes of each part."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def with_sheet(rows, head="", strings=""):
    parts = {
        SHEET: f"{head}<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
        "xl/workbook.xml": '<workbook><calcPr fullCalcOnLoad="1"/><sheet id="rId2"/></workbook>',
    }
    return rewritten(CALC.read_bytes(), parts.get)


def cells_of(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


# ---- Reading ----


def test_stored_values_are_read_from_the_first_sheet_with_numbers(files):
    assert_array_equal(files.read(CALC), SALES)
    for said in ["Took the sheet 'Sales 2024'", "'Log'", "'Sales by region'", "Source: the ledger"]:
        assert said in files.notes


@pytest.mark.parametrize("sheet", ["Log", "log", "3"])
def test_a_sheet_is_picked(files, sheet):
    assert_array_equal(files.read(Path(f"{CALC}:{sheet}")), [[1.5, NAN], [NAN, -2e-7], [0.1, 1e20]])
    assert "beginning with '2024-02-28'" in files.notes


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("libreoffice.xlsx:Faults", ["Faults, line 3, column 2 (cell B3)", "#DIV/0!", "Repair"]),
        ("libreoffice.xlsx:Costs", ["no sheet named 'Costs'", "'Sales 2024', 'Log'"]),
        ("libreoffice.xlsx:Read me", ["no numbers", "next sheet"]),
        ("openpyxl.xlsx", ["cell D5", "stores no value for the formula"]),
        ("libreoffice.xls", ["(.xls)", "Save it as .xlsx"]),
        ("libreoffice.ods", ["(.ods)", "Save it as .xlsx"]),
    ],
)
def test_refusal_names_place_and_cause(files, name, parts):
    message = files.refusal(BOOKS / name)
    assert [part for part in parts if part not in message] == [], message


def test_options_of_text_apply(files):
    assert_array_equal(files.read(Path(f"{CALC}:Faults"), "--skip-columns", "1/x"), [[2], [0], [4]])
    assert_array_equal(files.read(CALC, "--separator", ",", "--decimal", ","), SALES)
    texts = as_bytes(book_of([["a", "b"], [2.25, "1,5"]]))
    assert "--decimal" in files.refusal(texts)
    assert_array_equal(files.read(texts, "--decimal", ","), [[2.25, 1.5]])


def test_strict_workbook(files):
    def to_strict(_, xml):
        for old, new in [
            (b"spreadsheetml/2006/main", b"spreadsheetml/main"),
            (b"officeDocument/2006/relationships", b"officeDocument/relationships"),
        ]:
            xml = xml.replace(b"schemas.openxmlformats.org/" + old, b"purl.oclc.org/ooxml/" + new)
        return xml

    assert_array_equal(files.read(rewritten(CALC.read_bytes(), to_strict)), SALES)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, None, 3], [], [None, 5]], [[1, NAN, 3], [NAN] * 3, [NAN, 5, NAN]]),
        ([[]] * 600 + [[None, None, 7]], [[7]]),
        ([["v"], [1], [], [3]], [[1], [NAN], [3]]),
        ([["2020", "2021"], [1, 2]], [[1, 2]]),
        ([["Land", 2010, 2015, 2020], ["a", 1, 2, 3]], [[1, 2, 3]]),
        ([["Land", 2024, 2023], ["a", 1, 2]], [[1, 2]]),
        ([["a", 1900, 2000, 2100], ["b", 1, 2, 3]], [[1900, 2000, 2100], [1, 2, 3]]),
        ([["007", 1], ["008", 2]], [[1], [2]]),
        ([["a", "b"], [1, "2.5"], [True, "5%"]], [[1, 2.5], [1, 0.05]]),
        ([["two\nlines", 'a;"b"'], [1, 2]], [[1, 2]]),
        ([["Title"], [], ["#1", 1], ["% of", 2], [], ["Notes"], ["None yet"]], [[1], [2]]),
        ([[None, "v"], [None, 1], [None, 2], [], [], [None, "Source: us"]], [[1], [2]]),
        ([["v"], [1], [2], [], ["Source: us"]], [[1], [2]]),
        ([["a", "b"], [1, 2], [], ["Checked by", "us"]], [[1, 2]]),
        ([[None, "a", "b"], [], [0, 5, 6], [1, 7, 8]], [[5, 6], [7, 8]]),
        ([["x", "y"], [1, 2], ["inf", "1-2i"]], [[1, 2], [INF, 1 - 2j]]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_table_is_found(files, rows, expected):
    assert_array_equal(files.read(as_bytes(book_of(rows))), expected)


@pytest.mark.parametrize(
    ("value", "number_format", "label"),
    [
        (datetime.date(1900, 1, 1), "d-mmm-yy", "1900-01-01"),
        (datetime.date(1900, 3, 1), "mm-dd-yy", "1900-03-01"),
        (datetime.date(2000, 2, 29), "[$-409]mmmm", "2000-02-29"),
        (
            datetime.datetime.fromisoformat("2031-12-31 23:59:59"),
            "m/d/yy h:mm",
            "2031-12-31 23:59:59",
        ),
        (datetime.time(8, 30, 1, 250000), "mm:ss.0", "08:30:01.250"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00:00"),
    ],
)
def test_dates_are_labels(files, value, number_format, label):
    assert_array_equal(files.read(as_bytes(book_of([[value, 1]], number_format))), [[1]])
    assert f"beginning with '{label}'" in files.notes


def test_dates_from_1904(files):
    book = book_of([[datetime.date(2024, 1, 31), 1]])
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    files.read(as_bytes(book))
    assert "'2024-01-31'" in files.notes


@pytest.mark.parametrize("code", ['0.0" days"', "0\\d", "[Red]0", "0.00E+00", "General", "0 ms"])
def test_letters_in_a_format_make_no_date(files, code):
    assert_array_equal(files.read(as_bytes(book_of([[45000, 1]], code))), [[45000, 1]])


def test_a_hidden_sheet_is_not_the_first(files):
    book = book_of([[1]])
    book.create_sheet("Shown").append([2])
    book.active = 1
    book.worksheets[0].sheet_state = "hidden"
    assert_array_equal(files.read(as_bytes(book)), [[2]])


def test_prefixes_runs_and_cells_without_places(files):
    label = "<x:r><x:t>a_x005F_b</x:t></x:r><x:r><x:t>&amp;c</x:t></x:r><x:rPh><x:t>d</x:t></x:rPh>"
    row = (
        f'<x:row><x:c t="inlineStr"><x:is>{label}</x:is></x:c><x:c/><x:c><x:v>2</x:v></x:c></x:row>'
    )
    assert_array_equal(files.read(with_sheet(2 * row)), [[NAN, 2]] * 2)
    assert "beginning with 'a_b&c'" in files.notes


def test_formulas_that_all_store_zero_are_doubted(files):
    files.read(with_sheet("<row><c><v>1</v></c><c><f>A1</f><v>0</v></c></row>"))
    assert "may never have been computed" in files.notes


ONE = "<row><c><v>1</v></c></row>"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def understated():
    content = bytearray(with_sheet(ONE + " " * 999_999))
    struct.pack_into("<I", content, content.rindex(SHEET.encode()) - 22, 1000)
    return bytes(content)


DAMAGE = {
    "unpacks to too much": lambda: with_sheet(" " * (80 << 20)),
    "too much: 6": lambda: with_sheet(
        '<row><c t="s"><v>0</v></c></row>' * 4000, strings=f"<si><t>{'x' * 30000}</t></si>"
    ),
    "more than it declares": understated,
    "nearly all of that is empty": lambda: with_sheet(
        ONE + '<row><c r="XFD1048576"><v>1</v></c></row>'
    ),
    "outside the": lambda: with_sheet('<row><c r="XFE1"><v>1</v></c></row>'),
    "out of order": lambda: with_sheet('<row><c r="B2"><v>1</v></c><c r="A2"><v>1</v></c></row>'),
    "text that is missing": lambda: with_sheet('<row><c t="s"><v>9</v></c></row>'),
    "document type": lambda: with_sheet(ONE, '<!DOCTYPE a [<!ENTITY b "c">]>'),
    "nested too deeply": lambda: with_sheet("<a>" * 999),
    "too long": lambda: with_sheet(f"<!--{' ' * (5 << 20)}-->"),
    "mismatched tag": lambda: with_sheet(ONE + "<row>"),
    "sheet is empty": lambda: with_sheet(""),
    "cut off": lambda: CALC.read_bytes()[:3000],
    "encrypted": lambda: OLE + bytes(504) + "EncryptedPackage\0".encode("utf-16-le"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damage_is_refused(files, cause):
    assert cause in files.refusal(DAMAGE[cause]())


# ---- Writing ----


@pytest.mark.parametrize("code", ["f8", "f4", "i4"])
def test_written_numbers_are_exact(files, code):
    array = random_bits(code, (301, 29))
    path = files.convert(npy(array), "out.xlsx")
    assert_same_bits(np.array(cells_of(path), "f8"), array.astype("f8"))
    assert_same_bits(files.read(path), array.astype("f8"))


@pytest.mark.parametrize(
    "array",
    [[[NAN, NAN], [-INF, NAN], [1, NAN]], [[INF], [1]], [[1 + 2j, 3], [NAN, -1j]]],
    ids=["NaN", "Inf", "complex"],
)
def test_what_a_cell_cannot_hold_reads_back(files, array):
    assert_array_equal(files.read(files.convert(npy(array), "out.xlsx")), array)


def test_labels_stay_text(files):
    labels = ["2020", "=1+1", "'-x", "1-2", "<a&b>", 'é "q"', "5%"]
    quoted = ['"' + label.replace('"', '""').replace("'", "''") + '"' for label in labels]
    row = ",".join("1" * len(labels))
    path = files.convert(f'"",{",".join(quoted)}\n"007",{row}\n"TRUE",{row}\n', "out.xlsx")
    sheet = openpyxl.load_workbook(path).active
    cells = [*sheet[1][1:], *sheet["A"][1:]]
    assert [cell.value for cell in cells] == [*labels, "007", "TRUE"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert cells_of(files.convert(path, "again.xlsx")) == cells_of(path)


def test_int64_keeps_its_digits(files):
    path = files.convert(npy([[2**63 - 1, -5]]), "out.xlsx", "--keep-types")
    assert "spreadsheet will round" in files.notes
    assert files.read(path, "--dtype", "int64").tolist() == [[2**63 - 1, -5]]


def test_outputs_become_sheets_and_are_judged(cli, tmp_path):
    script, path = tmp_path / "two.m", tmp_path / "out.xlsx"
    script.write_text("x = [1 2; 3 4] / 3;\nbig = x > 1;\n")
    flags = ["--output", "x,big"]
    for _ in range(2):
        assert cli("run", script, *flags, "--device", "cpu", "-o", path).returncode == 0
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["x", "big"]
    assert book["big"]["B2"].value is True
    assert cli("judge", script, *flags, "--result", path, "--require", "rounding").returncode == 0


def test_other_sheets_are_not_lost(files, tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_bytes(CALC.read_bytes())
    assert "other sheets" in files.refusal("1\n", "-o", path)
    assert path.read_bytes() == CALC.read_bytes()


@pytest.mark.parametrize(("shape", "cause"), [((1, 16385), "16384"), ((2, 2, 2), "no pages")])
def test_what_no_sheet_holds_is_refused(files, tmp_path, shape, cause):
    assert cause in files.refusal(npy(np.zeros(shape)), "-o", tmp_path / "out.xlsx")
