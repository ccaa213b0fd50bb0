"""The text column of a CSV, TSV or JSON Lines file."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from statistics import fmean

import msgspec

from ngram.errors import NgramError
from ngram.text.decoding import NotTextError

_TEXT_NAMES = {"text", "message", "body", "content", "sentence", "tweet", "comment", "review"}
_SAMPLE_ROWS = 1000
_WORD = re.compile(r"[^\W\d_]+")


def from_csv(name: str, source: str, column: str | None) -> list[str]:
    csv.field_size_limit(2**31 - 1)
    source = re.sub(r"\Asep=.\n", "", source)  # Excel's hint
    delimiter = max(",\t;|", key=lambda candidate: _shape(source, candidate))
    rows = _rows(name, source, delimiter)
    if not rows:
        return []
    width = _shape(source, delimiter)[1]
    # Rows above the first one that is at least half full are titles.
    top = next((i for i, (_, row) in enumerate(rows) if len(row) == width and _is_full(row)), 0)
    header, body = rows[top][1], rows[top + 1 :]
    if width == 1 or (len(rows[0][1]) == 1 and _is_heading(rows[0][1][0], column)):
        # One column: a delimiter is part of the text.
        return [delimiter.join(row) for _, row in rows[_is_heading(rows[0][1][0], column) :]]
    for line, row in body:
        if any(row[width:]):
            raise NgramError(
                f"Line {line} of {name} has {len(row)} columns, and the others have {width}. "
                f"Put quotes around text that holds a {delimiter!r}."
            )
    cells = [[row[i] if i < len(row) else "" for _, row in body] for i in range(width)]
    chosen = _choose(name, header, cells, column)
    has_header = _is_heading(header[chosen], column) or not any(map(_is_data, header))
    return cells[chosen] if has_header else [header[chosen], *cells[chosen]]


def _rows(name: str, source: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers."""
    # Most programs that write tabs do not quote, so a quote there is the text's own.
    for quoted in (True, False) if delimiter == "\t" else (True,):
        reader = csv.reader(
            io.StringIO(source),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            strict=True,
            skipinitialspace=True,
        )
        try:
            return [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
        except csv.Error:
            continue
    raise NgramError(
        f"A quote is left open or out of place near line {reader.line_num} of {name}. "
        "Save it again as CSV from a spreadsheet, or as .txt to read it as plain text."
    )


def _shape(source: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into the usual number of cells, and that."""
    rows = csv.reader(io.StringIO(source[:1_000_000]), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, _SAMPLE_ROWS) if row)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return (count, width) if width > 1 and 2 * count >= widths.total() else (0, 1)


def _is_full(row: list[str]) -> bool:
    return sum(map(bool, row)) >= max(min(2, len(row)), len(row) / 2)


def _is_heading(cell: str, column: str | None) -> bool:
    return cell.strip().lower() in ({column.strip().lower()} if column else _TEXT_NAMES)


def _is_data(cell: str) -> bool:
    return cell[:1].isdigit() or len(cell.split()) > 3 or cell.endswith((".", "!"))


def from_json(name: str, source: str, column: str | None) -> list[str]:
    """From one object a line, or one array of objects. Strings may stand for the objects."""
    try:
        if source.lstrip().startswith("["):
            records = msgspec.json.decode(source)
        else:
            records = msgspec.json.Decoder().decode_lines(source)
    except (msgspec.DecodeError, RecursionError) as error:
        problem, _, byte = str(error).removesuffix(")").partition(" (byte ")
        line = source.encode()[: int(byte) if byte else None].rstrip().count(b"\n") + 1
        raise NgramError(f"{name} is not valid JSON Lines near line {line}: {problem}.") from error
    while len(records) == 1 and (inner := _longest_list(records[0])):
        records = inner  # an export that wraps its messages in one object
    records = [record if isinstance(record, dict) else {"text": record} for record in records]
    names = list(dict.fromkeys(key for record in records[:_SAMPLE_ROWS] for key in record))

    def cells(key: str, among: list[dict[str, object]]) -> list[str]:
        return [value if isinstance(value := record.get(key), str) else "" for record in among]

    if not names:
        return []
    samples = [cells(key, records[:_SAMPLE_ROWS]) for key in names]
    return cells(names[_choose(name, names, samples, column)], records)


def _longest_list(record: object) -> list[object]:
    values = record.values() if isinstance(record, dict) else [record]
    lists = (v for v in values if isinstance(v, list) and v and isinstance(v[0], dict))
    return max(lists, key=len, default=[])


def _choose(name: str, header: list[str], cells: list[list[str]], column: str | None) -> int:
    """The column that is asked for, or is named like text, or alone holds sentences."""
    found = [i for i, heading in enumerate(header) if _is_heading(heading, column)]
    if column and found:
        return found[0]
    if not column and len(found) != 1:
        words = [
            fmean([len(_WORD.findall(cell)) for cell in values[:_SAMPLE_ROWS] if cell] or [0])
            for values in cells
        ]
        if not any(words):
            raise NotTextError(f"{name} is a table with no words in its rows.")
        found = [i for i, mean in enumerate(words) if mean >= max(words) / 2]
    if len(found) == 1:
        return found[0]
    problem = f"has no column {column!r}" if column else "has no obvious text column"
    listed = ", ".join(repr(heading[:40]) for heading in header[:30])
    raise NgramError(f"{name} {problem}. Set the column option to one of: {listed}.")
