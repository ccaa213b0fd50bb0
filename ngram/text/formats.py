"""The prose inside Markdown, Word and table files."""

import io
import re
from pathlib import PurePath
from typing import IO

from ngram.errors import NgramError
from ngram.text import columns
from ngram.text.decoding import NotTextError

_OFFICE_FILES = {
    "xl/workbook.xml": "an Excel workbook. Save the sheet as CSV, and use that.",
    "ppt/presentation.xml": "a PowerPoint file. Copy its text into a .txt file, and use that.",
    "META-INF/container.xml": "an EPUB book. Convert it to plain text (.txt), and use that.",
    "META-INF/manifest.xml": "an OpenDocument file. Save it as .txt, .docx or .csv, and use that.",
    "Index/Document.iwa": "a Pages file. Export it as .txt or .docx, and use that.",
}
_FRONT_MATTER = re.compile(r"\A\s*---\n[\w-]+:.*?\n---\n", re.DOTALL)


def refuse_office_file(name: str, members: set[str]) -> None:
    for member, kind in _OFFICE_FILES.items():
        if member in members:
            raise NotTextError(f"{name} is {kind}")


def plain_text(name: str, text: IO[str], column: str | None) -> IO[str]:
    """The text itself, or the part of it that its file name's ending says is prose."""
    match PurePath(name).suffix.lower():
        case ".md" | ".markdown":
            return io.StringIO(from_markdown(text.read()))
        case ".csv" | ".tsv":
            return io.StringIO("\n".join(columns.from_csv(name, text.read(), column)), None)
        case ".jsonl" | ".ndjson" | ".json":
            return io.StringIO("\n".join(columns.from_json(name, text.read(), column)), None)
        case ".arpa":
            raise NotTextError(f"{name} is an ARPA model, not text. Give it as the model instead.")
        case ".html" | ".htm" | ".xhtml":
            raise NotTextError(
                f"{name} is a web page. Copy its text into a .txt file, and use that."
            )
    return text


def from_markdown(source: str) -> str:
    """Paragraphs and headings, without their marks, link addresses and code blocks."""
    from markdown_it import MarkdownIt

    # Writers indent paragraphs more often than code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    shown = {"softbreak": "\n", "hardbreak": "\n", "image": "", "html_inline": ""}
    return "\n\n".join(
        "".join(shown.get(child.type, child.content) for child in token.children)
        for token in parser.parse(_FRONT_MATTER.sub("", source))
        if token.children
    )


def from_docx(name: str, data: bytes) -> str:
    """The paragraphs of the body, those in tables included."""
    import docx

    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except Exception as error:  # the library has no error type of its own
        raise NgramError(f"{name} is a damaged Word file. Save it again from Word.") from error
    return "\n\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))
