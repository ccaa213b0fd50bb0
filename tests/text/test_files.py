"""Files as people really save them give the same model as a clean one."""

import bz2
import gzip
import io
import lzma
import textwrap
import unicodedata
import zipfile

import docx
import pytest

import ngram
from tests.support import texts
from tests.support.texts import sentences_of

DESSERT = "crème brûlée didn’t set"
NOVEL = texts.story(12)


@pytest.fixture
def read(tmp_path):
    def read(content, name="text.txt", **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return sentences_of(ngram.train([tmp_path / name], **settings))

    return read


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))


def as_docx(text):
    document, data = docx.Document(), io.BytesIO()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(DESSERT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        unicodedata.normalize("NFD", DESSERT),
    ],
)
def test_encodings(read, content):
    assert read(content) == ["crème brûlée didn't set"]


def test_an_accent_at_the_end_of_a_long_file(read):
    assert read((texts.story(900) + DESSERT).encode("cp1252"))[-1] == "crème brûlée didn't set"


SAVED = {
    "crlf.txt": NOVEL.replace("\n", "\r\n"),
    "cr.txt": NOVEL.replace("\n", "\r"),
    "wrapped.txt": wrapped(NOVEL, 72),
    "wrapped-crlf.txt": wrapped(NOVEL, 60).replace("\n", " \r\n"),
    "curly.txt": NOVEL.replace("'", "’").replace('"W', "“W").replace('?"', "?”"),
    "pasted.txt": "\ufeff" + NOVEL.replace(" the ", "\xa0the\u200b "),
    "coloured.txt": NOVEL.replace("the", "\x1b[1;32mthe\x1b[0m", 3),
    "gutenberg.txt": "The Project Gutenberg eBook of Tales\n\n"
    f"*** START OF THE PROJECT GUTENBERG EBOOK TALES ***\n\n{wrapped(NOVEL, 72)}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK TALES ***\n\nTerms of use follow.",
    "marked.md": NOVEL.replace("fox", "**fox**").replace("tower", "[tower](http://x.test)")
    + "\n```\ncode\n```",
    "text.gz": gzip.compress(NOVEL.encode(), mtime=0),
    "text.bz2": bz2.compress(NOVEL.encode()),
    "text.xz": lzma.compress(NOVEL.encode()),
    "text.zip": zipped({"a/b.txt": NOVEL, "__MACOSX/a/._b.txt": b"\0\5", "a/.DS_Store": b"\0Bud1"}),
    "text.docx": as_docx(NOVEL),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_novel_however_it_was_saved(read, name):
    assert read(SAVED[name], name) == read(NOVEL)


@pytest.mark.parametrize(
    "lines",
    [
        [
            "turn on the kitchen lights please",
            "set a timer for ten minutes",
            "what is the weather like today",
        ],
        [f"12/03/2024, 10:{minute} - A: ok. see you then" for minute in range(10, 50)],
        [
            "The wind is cold upon the hill, and",
            "Every bird has flown away to sea, so",
            "None will sing.",
        ],
    ],
    ids=["commands", "log", "verse"],
)
def test_lines_of_like_length_are_not_taken_for_wraps(read, lines):
    assert read("\n".join(lines)) == read("\n\n".join(lines))


def test_a_folder_skips_what_is_not_text_and_says_so(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "a.txt").write_text("one two")
    (tmp_path / "cover.pdf").write_bytes(b"%PDF-1.7\n\0\1\2")
    model = ngram.train(tmp_path)
    assert sentences_of(model) == ["one two"]
    assert "cover.pdf is a PDF" in model.report.skipped[0]


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.csv", 'id,text\n1,"hello, you"\n2,good day\n', None),
        ("a.csv", "Export\n\nid;said\n1;hello, you\n;\n2;good day\n", None),
        ("a.csv", 'en,fr\n"hello, you",salut toi\ngood day,bon jour\n', "EN"),
        ("a.tsv", "1\thello, you\n2\tgood day\n", None),
        (
            "a.json",
            '{"name": "x", "messages": [{"text": "hello, you"}, {"text": "good day"}]}',
            None,
        ),
        ("a.jsonl", '{"id": 1, "body": "hello, you"}\n\n{"id": 2, "body": "good day"}\n', None),
    ],
)
def test_the_text_column(read, name, content, column):
    assert read(content, name, column=column) == ["hello , you", "good day"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", " \n\t\n", "white space"),
        ("a.txt", b"%PDF-1.7\n%\xe2\xe3\n1 0 obj", "is a PDF"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(40), "is a picture"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "Save the sheet as CSV"),
        ("a.gz", gzip.compress(NOVEL.encode(), mtime=0)[:-20], "cut short"),
        ("a.csv", "x,y\n1,2\n", "no words"),
        ("a.arpa", "\\data\\", "ARPA model"),
        (
            "a.docx",
            zipped({"word/document.xml": "", "[Content_Types].xml": "<a/>"}),
            "damaged Word",
        ),
        ("a.csv", "en,fr\nhello you,salut toi\n", "one of: 'en', 'fr'"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "not valid JSON Lines near line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_named(read, name, content, message):
    with pytest.raises(ngram.NgramError, match=message):
        read(content, name)


def test_the_unpacked_size_is_limited(read):
    with pytest.raises(ngram.NgramError, match="over the limit of 1 MB"):
        read(zipped({"a.txt": "ha " * 3_000_000}), "a.zip", largest=1_000_000)


@pytest.mark.parametrize("others", [1, 90])
@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("It’s a “fine” café.", "cp1252"),
        ("Schöne Grüße, Bäcker.", "cp1252"),
        ("Привет, как дела?", "cp1251"),
        ("今天的天气怎么样？", "gbk"),
        ("今日はいい天気ですね。", "shift_jis"),
    ],
)
def test_two_encodings_in_one_file_are_refused_with_the_line(line, encoding, others):
    mixed = f"{line}\n".encode() * 9 + f"{line}\n".encode(encoding) * others
    with pytest.raises(ngram.NgramError, match=r"mixes UTF-8 .* line 10\."):
        ngram.train(io.BytesIO(mixed))
    assert ngram.train(io.BytesIO(f"{line}\n".encode(encoding) * 90)).info.sentences == 90
