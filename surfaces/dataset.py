"""From a sheet's columns to inputs and classes, with an account of every decision."""

import re
from dataclasses import dataclass, field

import numpy as np

from optiscope.surfaces.problem import Array
from optiscope.surfaces.settings import Settings, choice, quoted, text, unknown
from optiscope.surfaces.sheet import Column, Sheet, read_sheet, refuse

MAX_CLASSES = 20
MAX_INPUTS = 200
MIN_ROWS = 8
ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|index|row|rownames|no\.?|#|code number))|.*[a-z]I[Dd]")


class Layout(Settings):
    """How to read a table."""

    key = "table"

    target = text("", "Target column", "The column to predict, by name or number; the last, if empty.")
    header = choice(["auto", "yes", "no"], "Header row", "Whether the first row names the columns.")
    decimal = choice(["auto", "point", "comma"], "Decimal mark", "Needed only if numbers such as 1,234 are ambiguous.")
    ignore = text("auto", "Ignore columns", "Names or numbers, with commas between. “auto” ignores id columns.")

    @classmethod
    def validated(cls, name: str, value: object) -> object:
        return super().validated(name, str(value) if name == "target" and isinstance(value, int) else value)


@dataclass(frozen=True, eq=False)
class Dataset:
    inputs: Array  # (rows, inputs), unscaled
    labels: Array  # (rows,) indices into `classes`
    classes: tuple[str, ...]
    account: str  # what was read
    layout: dict[str, str] = field(default_factory=dict)  # the options that it was read with


def dataset(content: bytes, layout: Layout) -> Dataset:
    return from_sheet(read_sheet(content, layout.header, layout.decimal), layout)


def from_sheet(sheet: Sheet, layout: Layout) -> Dataset:
    target = _find(sheet, layout.target, "target") if layout.target else sheet.columns[-1]
    named = (
        []
        if layout.ignore.strip() in ("auto", "none", "")
        else [_find(sheet, name, "ignore") for name in layout.ignore.split(",")]
    )
    used, ignored = [], []
    for column in (column for column in sheet.columns if column is not target):
        reason = (
            "as asked"
            if any(column is each for each in named)
            else _useless(column, sheet, layout.ignore.strip() == "auto")
        )
        if reason:
            ignored.append(f"{quoted(column.name)} ({reason})")
        else:
            used.append(column)
    if not used:
        raise refuse(f"No column is left as an input. Ignored: {', '.join(ignored) or 'none'}.", "ignore")

    dropped, keep = dict(sheet.skipped), np.ones(len(sheet.lines), dtype=bool)
    for column in (target, *used):
        faults = {f"no value for {quoted(column.name)}": column.cells == ""}
        if column.numbers is not None and column is not target:
            faults[f"{quoted(column.name)} is not a number"] = np.isnan(column.numbers)
        for reason, faulty in faults.items():
            dropped[reason], keep = sheet.lines[faulty & keep].tolist(), keep & ~faulty
    losses = "; ".join(
        f"{len(lines):,} ({reason}, first on line {lines[0]})" for reason, lines in dropped.items() if lines
    )
    if keep.sum() < MIN_ROWS:
        raise refuse(
            f"Only {keep.sum()} usable rows were found, and {MIN_ROWS} are needed. Dropped: {losses or 'none'}."
        )

    classes, labels = _categories(target, keep)
    if not 2 <= len(classes) <= min(MAX_CLASSES, keep.sum() / 2):
        raise refuse(
            f"The target {quoted(target.name)} has {len(classes):,} different values in {keep.sum():,} rows. "
            f"Pick a column of 2 to {MAX_CLASSES} classes.",
            "target",
        )
    if (count := sum(1 if each.numbers is not None else len(_categories(each, keep)[0]) for each in used)) > MAX_INPUTS:
        raise refuse(f"The text columns make {count:,} inputs; the limit is {MAX_INPUTS}. Ignore some.", "ignore")
    inputs = np.hstack([_encoded(column, keep) for column in used])
    counts = ", ".join(f"{quoted(name)} {count:,}" for name, count in zip(classes, np.bincount(labels), strict=True))
    told = [
        f"Read {len(labels):,} rows{'' if sheet.headed else ', with no header'}:",
        f"{inputs.shape[1]} inputs from {len(used)} columns.",
        f"Target {quoted(target.name)}: {len(classes)} classes ({counts}).",
        f"Rows dropped: {losses or 'none'}.",
        *([f"Columns ignored: {', '.join(ignored)}."] if ignored else []),
    ]
    return Dataset(inputs, labels, classes, " ".join(told), layout.departures())


def _find(sheet: Sheet, name: str, setting: str) -> Column:
    numbered = {str(place): column for place, column in enumerate(sheet.columns, 1)}
    known = (
        numbered
        | {column.name.casefold(): column for column in sheet.columns}
        | {column.name: column for column in sheet.columns}
    )
    if found := known.get(name) or known.get(name.strip().casefold()):
        return found
    raise unknown("column", name, (column.name[:40] for column in sheet.columns), setting)


def _useless(column: Column, sheet: Sheet, spot_ids: bool) -> str:
    """Why a column should not be an input, if it should not."""
    present = column.cells != ""
    if present.mean() < 0.5:
        return "mostly empty"
    distinct = len(_categories(column, present)[0])
    nearly_unique = distinct > 0.9 * present.sum()
    if column.numbers is None:
        return f"text with {distinct:,} different values" if distinct > MAX_CLASSES or nearly_unique else ""
    numbers = column.numbers[np.isfinite(column.numbers)]
    # A first column of whole numbers that count up, or that are all long, is an id whatever it is called.
    serial = (
        column is sheet.columns[0]
        and not (numbers % 1).any()
        and (np.median(np.diff(numbers, prepend=0)) == 1 or (not sheet.headed and numbers.min() >= 1e4))
    )
    return (
        "an id"
        if spot_ids and distinct > present.sum() / 2 and (ID_NAME.fullmatch(column.name) or (serial and nearly_unique))
        else ""
    )


def _categories(column: Column, keep: Array) -> tuple[tuple[str, ...], Array]:
    """The distinct values, and each kept row's index among them. Case, and how a number is written, do not count."""
    cells = column.cells[keep]
    if column.numbers is not None and np.isfinite(column.numbers[keep]).all():
        keys = column.numbers[keep]
    else:
        keys = np.array([" ".join(cell.casefold().rstrip(".").split()) for cell in cells], dtype=object)
    _, firsts, indices = np.unique(keys, return_index=True, return_inverse=True)
    return tuple(cells[firsts]), indices


def _encoded(column: Column, keep: Array) -> Array:
    """Numbers as they are; text as one input for each value, or just one if there are two."""
    if column.numbers is not None:
        return column.numbers[keep, None]
    values, indices = _categories(column, keep)
    return np.eye(len(values))[indices][:, int(len(values) == 2) :]
