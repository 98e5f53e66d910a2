"""Rows of cells from an xlsx workbook."""

import io
import re
import string
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from subgrad.data.cells import as_text, read_cell
from subgrad.data.layout import HEAD_ROWS
from subgrad.data.table import Mark, Row, quote
from subgrad.errors import InputError
from subgrad.limits import LIMITS
from subgrad.pacing import checkpoint

BLOCK_BYTES = 1_000_000

_ADDRESS = rb"""\s(?:[^<>]*?\s)?r\s*=\s*["']%b[^<>]*(?<!/)>"""
_CELLS = re.compile(b"c" + _ADDRESS % rb"([A-Za-z]+\d{0,12})")
_LETTERS, _DIGITS = string.ascii_letters.encode(), string.digits.encode()
_ROWS = re.compile(b"row" + _ADDRESS % rb"(\d{1,12})")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>(\d{1,12})""")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)


def read_workbook(content: bytes, decimal: Mark | None) -> tuple[Iterator[Row], str]:
    """The rows of the first visible sheet that holds a table of numbers, and which that is."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(archive)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            for about in book.sheets_metadata:
                checkpoint()
                if (about.typ, about.visible) != (
                    SheetTypeEnum.WorkSheet,
                    SheetVisibleEnum.Visible,
                ):
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if _holds_numbers(sheet):
                    sheets = len(book.sheet_names)
                    among = f" (the first of {sheets} that holds numbers)" * (sheets > 1)
                    return _rows(sheet, decimal), f"sheet {quote(about.name)} of a workbook{among}"
    except InputError:
        raise
    except _DAMAGE:
        raise InputError("dataset", "The workbook is damaged. Save it again, or as CSV.") from None
    raise InputError("dataset", "No visible sheet of the workbook holds a table of numbers.")


def _rows(sheet: CalamineSheet, decimal: Mark | None) -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows(), 1):
        yield number, [as_text(value, decimal) for value in values]


def _holds_numbers(sheet: CalamineSheet) -> bool:
    if sheet.start is None or sheet.width < 2:
        return False
    head = islice(_rows(sheet, None), sheet.start[0], sheet.start[0] + HEAD_ROWS)
    return sum(any(read_cell(cell).kind == "number" for cell in cells) for _, cells in head) > 1


def _check_size(archive: zipfile.ZipFile) -> None:
    """Calamine allocates a sheet's whole rectangle, and cannot be stopped once it has begun."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("dataset", "The file is an archive, not an xlsx workbook. Save it as CSV.")
    members = archive.infolist()
    LIMITS.check("max_workbook_bytes", sum(member.file_size for member in members), "dataset")
    text_sizes = [
        len(text)
        for member in members
        if member.filename.lower().endswith("sharedstrings.xml")
        for text in re.split(rb"<[\w:]*si\b", archive.read(member))[1:]
    ]
    for member in members:
        with archive.open(member) as part:
            _check_sheet(part, text_sizes)


def _check_sheet(part: IO[bytes], text_sizes: list[int]) -> None:
    """Measures the cells that hold something: the declared dimensions are often wrong."""
    height = width = text_bytes = 0
    for block in _whole_rows(part):
        checkpoint()
        addresses = b" ".join(_CELLS.findall(block))
        rows = {*_ROWS.findall(block), *addresses.translate(None, _LETTERS).split()}
        columns = set(addresses.translate(None, _DIGITS).split())
        height = max(height + block.count(b"row>") * (not rows), 0, *map(int, rows))
        # A cell need not give its address, so count them too.
        counted = (row.count(b"</c>") + row.count(b":c>") for row in block.split(b"row>"))
        width = max(width, *counted, *(_column_number(letters[:9]) for letters in columns))
        # One shared text is copied into every cell that refers to it.
        references = map(int, _SHARED_TEXT.findall(block) if text_sizes else ())
        text_bytes += sum(text_sizes[at] for at in references if at < len(text_sizes))
        LIMITS.check("max_columns", width, "dataset")
        LIMITS.check("max_cells", (height - 1) * width, "dataset")
        LIMITS.check("max_workbook_bytes", text_bytes, "dataset")


def _whole_rows(part: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := part.read(BLOCK_BYTES):
        rows, end, rest = (rest + block).rpartition(b"row>")
        if len(rest) > BLOCK_BYTES:
            rows, end, rest = (rows + end + rest).rpartition(b"<")
            end, rest = b"", (end + rest)[:BLOCK_BYTES]
        yield rows + end
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
