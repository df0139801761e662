"""A CSV file as named columns, however a person or a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from optiscope.surfaces.problem import Array
from optiscope.surfaces.settings import SettingError, quoted

MAX_BYTES = 2_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 100
SEPARATORS = "\t;|, "  # a tie goes to the earlier: commas may be decimal ones, and spaces may be anywhere
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MISSING = {"", "?", "n/a", "#n/a", "nan", "null"}
NO_NUMBER = {"na", "-", "—"}  # missing among numbers; among words they may be a continent or a sign
MOSTLY = 0.8  # a column with this share of numbers is one of numbers with some faulty cells
DECORATION = re.compile(r"[\s'’%$€£¥]")
NOTATIONS = {
    name: re.compile(
        rf"[-+]?(([1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+|[0-9]+)([{mark}][0-9]*)?|[{mark}][0-9]+)(e[-+]?[0-9]+)?"
    )
    for name, mark, group in (("point", ".", ","), ("comma", ",", "."))
}


@dataclass(frozen=True)
class Column:
    name: str
    cells: Array  # as text; empty where missing
    numbers: Array | None  # if it is a column of numbers; NaN where a cell is not one


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    lines: Array  # each row's line in the file
    headed: bool
    skipped: dict[str, list[int]]  # the lines that are not rows, by the reason


def refuse(message: str, setting: str = "file") -> SettingError:
    return SettingError(message, setting)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise refuse(f"The file is over the limit of {MAX_BYTES / 1e6:g} MB.")


def read_sheet(content: bytes, header: str = "auto", decimal: str = "auto") -> Sheet:
    from charset_normalizer import from_bytes

    check_size(len(content))
    if not (decoded := from_bytes(content, cp_isolation=ENCODINGS).best()):
        raise refuse("The file is empty, or is not text. Save a spreadsheet as CSV first.")
    text = unicodedata.normalize("NFKC", str(decoded))
    separator, width = _separator(text)
    rows, skipped = _rows(text, separator, width)
    lines, table = np.array(list(rows)), np.array(list(rows.values()), dtype=object)
    table = table[:, (table != "").any(axis=0)]
    if len(table) > MAX_ROWS + 1 or table.shape[1] > MAX_COLUMNS:
        size = f"{len(table):,} rows and {table.shape[1]:,} columns"
        raise refuse(f"The table has {size}; the limits are {MAX_ROWS:,} and {MAX_COLUMNS}.")
    names = [f"column {place + 1}" for place in range(table.shape[1])]
    if headed := header == "yes" or (header == "auto" and _is_header(table[0], table[1:])):
        names = [" ".join(name.split()) or spare for name, spare in zip(table[0], names, strict=True)]
        names = [name if names.count(name) == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]
        is_row = (table != table[0]).any(axis=1)
        skipped["the header again"] = lines[~is_row][1:].tolist()
        lines, table = lines[is_row], table[is_row]
    cells = [np.array(["" if cell.lower() in MISSING else cell for cell in column], dtype=object) for column in table.T]
    bare = [np.where([cell.lower() in NO_NUMBER for cell in column], "", column) for column in cells]
    numbers = _numbers(bare, lines, separator, decimal)
    cells = [words if read is None else digits for words, digits, read in zip(cells, bare, numbers, strict=True)]
    return Sheet([Column(*parts) for parts in zip(names, cells, numbers, strict=True)], lines, headed, skipped)


def _split(text: str, separator: str) -> dict[int, list[str]]:
    """The rows that are not blank, by their line."""
    text = re.sub(r"(?m)(?<! ) +(?=\r?$)", "", text) if separator == " " else text
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = {}, 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise refuse(f"Line {line} cannot be read as CSV: {error}. Is a quote left open?") from None
    return rows


def _separator(text: str) -> tuple[str, int]:
    """The separator that gives the most rows one width, and that width."""
    best = 0, "", 0
    for separator in SEPARATORS:
        widths = Counter(len(row) for row in _split(text[:100_000], separator).values() if len(row) > 1)
        for width, count in widths.most_common(1):
            best = (count, separator, width) if count > 1.2 * best[0] else best
    if best[0] < 2:
        raise refuse(
            "No table of two or more rows and columns was found. Separate cells with commas, semicolons or tabs."
        )
    return best[1:]


def _rows(text: str, separator: str, width: int) -> tuple[dict[int, list[str]], dict[str, list[int]]]:
    found = _split(text, separator)
    usual = np.median([sum(map(bool, row)) for row in found.values()])
    rows: dict[int, list[str]] = {}
    notes: list[int] = []
    ragged: list[int] = []
    for line, row in found.items():
        filled = sum(map(bool, row))
        if any(part.count(separator) >= width - 1 for cell in row for part in cell.splitlines()[1:]):
            raise refuse(f"A quote is left open on line {line}, and swallows the rows after it.")
        if not rows and len(row) == width - 1 and filled > 2:
            row = ["", *row]  # R leaves its column of row names out of the header
        if filled < 2 or (not rows and filled <= usual / 2) or (row[0].startswith("#") and len(row) != width):
            notes.append(line)
        elif len(row) < width or any(row[width:]):
            (ragged if rows else notes).append(line)
        else:
            rows[line] = row[:width]
    if len(rows) < 2 or len(ragged) > len(rows) / 4:
        where = f" Line {ragged[0]} has {len(found[ragged[0]])} cells, and most have {width}." if ragged else ""
        raise refuse(f"The rows do not make a table.{where} If numbers have decimal commas, separate with semicolons.")
    return rows, {"a title or a note": notes, f"not {width} cells": ragged}


def _parsed(cells: Sequence[str] | Array, notation: str) -> Array:
    """The cells as numbers with a decimal point or comma; NaN for those that are not."""
    group, known = "," if notation == "point" else ".", {}
    for cell in set(cells):
        bare = DECORATION.sub("", cell).replace("−", "-").lower()
        bare = f"-{bare[1:-1]}" if bare.startswith("(") and bare.endswith(")") else bare
        known[cell] = (
            float(bare.replace(group, "").replace(",", ".")) if NOTATIONS[notation].fullmatch(bare) else np.nan
        )
    numbers = np.array([known[cell] for cell in cells])
    return np.where(np.abs(numbers) < 1e100, numbers, np.nan)


def _is_header(first: Array, rest: Array) -> bool:
    def numeric(cells: Sequence[str] | Array) -> Array:
        return np.isfinite(np.fmax(_parsed(cells, "point"), _parsed(cells, "comma")))

    of_numbers = np.array([numeric(column).mean() > 0.5 for column in rest[:200].T])
    words = ~numeric(first) & np.array([cell.lower() not in MISSING | NO_NUMBER for cell in first])
    counting = "|".join(first).startswith(("0|1|2|3", "1|2|3|4", "|0|1|2"))  # columns named by their place
    unrepeated = ~(rest == first).any(axis=0)
    # Names such as 2019, 2020 look like data, but a word that its column of a few classes never repeats does not.
    few_classes = np.array(
        [len(set(column)) <= len(column) / 8 and min(Counter(column).values()) > 2 for column in rest.T]
    )
    if of_numbers.any():
        return bool((words & (of_numbers | (unrepeated & few_classes))).any() or (counting and unrepeated.any()))
    return bool(np.all(unrepeated))


def _numbers(columns: list[Array], lines: Array, separator: str, decimal: str) -> list[Array | None]:
    readings = [{notation: _parsed(cells, notation) for notation in NOTATIONS} for cells in columns]
    counts = [{notation: np.isfinite(numbers).sum() for notation, numbers in both.items()} for both in readings]
    evident = {max(count, key=count.__getitem__) for count in counts if count["point"] != count["comma"]}
    chosen: list[Array | None] = []
    for cells, both, count in zip(columns, readings, counts, strict=True):
        notation = max(count, key=count.__getitem__) if decimal == "auto" else decimal
        differing = np.flatnonzero(np.abs(both["point"] - both["comma"]) > 0)
        if decimal == "auto" and count["point"] == count["comma"] and len(differing):
            notation = _settled(cells[differing[0]], lines[differing[0]], separator, evident)
        chosen.append(both[notation] if count[notation] >= max(1, MOSTLY * (cells != "").sum()) else None)
    return chosen


def _settled(cell: str, line: int, separator: str, evident: set[str]) -> str:
    """The notation of a cell such as 1,234, from the rest of the file or from its separator."""
    if len(evident) == 1:
        return next(iter(evident))
    if ("," in cell) == (separator == ";"):
        return "comma" if separator == ";" else "point"
    raise refuse(
        f"On line {line}, {quoted(cell)} may have a decimal mark or a thousands mark. Set decimal to point or comma.",
        "decimal",
    )
