"""The table of formats, and which one a file is in."""

import re
from dataclasses import dataclass

from deskfind.extract.decoding import encoding_of
from deskfind.extract.kinds import Kind, extension_of, kind_of

HEAD = 8192
"""The bytes that are enough to tell a file's format."""


@dataclass(frozen=True, slots=True)
class Format:
    """A way to read files."""

    reader: str
    """`module.function` in this package, imported on first use. It takes a Source and a Draft,
    and is a generator of Members if the format has any."""
    kind: Kind
    """The kind of a file whose name suggests none."""
    extensions: str = ""
    magic: bytes = b""
    """A pattern for how a binary format starts. It outweighs the extension."""
    opening: bytes = b""
    """A pattern for how a text format starts. It counts where the extension says little."""


_HEADER = rb"[!-9;-~]+:.*\n(?:[ \t].*\n)*+"
_MAIL_HEADER = rb"(?i:from|received|return-path|message-id|mime-version|delivered-to):"
_SECOND_HEADER = rb"(?i:to|date|subject|content-type|received):"
_MAIL = rb"(?=(?:%b)*?%b)(?:%b)*?%b" % (_HEADER, _MAIL_HEADER, _HEADER, _SECOND_HEADER)
_MBOX = rb"From \S(?:.*\n>?(?:From |[!-9;-~]+:)|\S* +\w{3} \w{3} [ \d]?\d \d\d:\d\d)"
_HTML = (
    rb"(?is:\s*+(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
    rb"<(?:!doctype html|html|head|meta|title|script|body|div|table)[\s>])"
)
_XML = rb"\s*+<(?:\?xml|rss|feed|svg)\s"
_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0"

TEXT = Format("plain.read_text", Kind.TEXT)
MAIL = Format("mail.read_mail", Kind.MAIL, "eml emlx", opening=_MAIL)
TAR = Format("archives.read_tar", Kind.ARCHIVE, "tar", rb".{257}ustar[\0 ]")
PICTURE = Format("pictures.read_picture", Kind.PICTURE, magic=_PICTURE)
COMPRESSED = Format(
    "archives.decompress",
    Kind.ARCHIVE,
    "gz tgz bz2 tbz tbz2 xz txz",
    rb"\x1f\x8b\x08|BZh[1-9](?:1AY&SY|\x17rE8P)|\xfd7zXZ\0",
)
FORMATS = (
    TEXT,
    MAIL,
    TAR,
    PICTURE,
    COMPRESSED,
    Format("pdf.read_pdf", Kind.PDF, "pdf", rb"\s{0,8}%PDF-\d"),
    Format("zipped.read_zip", Kind.ARCHIVE, "zip docx xlsx pptx odt ods odp epub", rb"PK\x03\x04"),
    Format("compound.read_compound", Kind.OTHER, "doc xls ppt msg", rb"\xd0\xcf\x11\xe0\xa1\xb1"),
    Format("sevenzip.read_7z", Kind.ARCHIVE, "7z", rb"7z\xbc\xaf\x27\x1c"),
    Format("rtf.read_rtf", Kind.DOCUMENT, magic=rb"\{\\rtf"),
    Format("mailbox.read_mbox", Kind.MAIL, "mbox mbx", opening=_MBOX),
    Format("mail.read_mhtml", Kind.WEB, "mht mhtml"),
    Format("web.read_html", Kind.WEB, "html htm xhtml shtml", opening=_HTML),
    Format("markup.read_xml", Kind.WEB, "xml rss atom svg fb2 fodt fods fodp", opening=_XML),
    Format("plain.read_markdown", Kind.TEXT, "md markdown mdown mdx mkd qmd rmd"),
    Format("plain.read_json", Kind.CODE, "json jsonl ndjson geojson"),
    Format("plain.read_notebook", Kind.CODE, "ipynb", opening=rb'\{\s*"cells":\s*\['),
)

_BY_EXTENSION = {extension: row for row in FORMATS for extension in row.extensions.split()}
_BINARY = [row for row in FORMATS if row.magic]
_TEXTUAL = [row for row in FORMATS if row.opening]
_MAGIC = re.compile(b"|".join(b"(%b)" % row.magic for row in _BINARY), re.DOTALL)
_OPENING = re.compile(b"|".join(b"(%b)" % row.opening for row in _TEXTUAL))

# Programs, and files that look like a readable format but hold nothing that we can read.
_PROGRAMS = "a aar apk class dll dylib ear egg exe ipa jar msi nupkg o pyc so vsix war whl xpi"
_LOOK_ALIKES = "arw cr2 dng key nef npz numbers pages pt"
_NEVER_READ = frozenset(_PROGRAMS.split() + _LOOK_ALIKES.split())
# Programs export web pages and plain text under these extensions, and Office opens them.
_LOOSELY_NAMED = frozenset(("doc", "xls", "msg"))
_CONTROLS = bytes({*range(32)} - {*b"\a\b\t\n\v\f\r\x0e\x0f\x1a\x1b"})
_TEXT_KINDS = (Kind.TEXT, Kind.CODE)
_RECORDINGS = (Kind.AUDIO, Kind.VIDEO)
_HOLE = re.compile(rb"\0{16,}")
_SAMPLE = 512


def identify(name: str, head: bytes) -> Format | None:
    """The format of a file with this name and first HEAD bytes; None if we read none such."""
    extension = extension_of(name)
    if extension in _NEVER_READ:
        return None
    if not head:
        return TEXT
    if magic := _MAGIC.match(head):
        return _BINARY[(magic.lastindex or 0) - 1]
    named, kind = _BY_EXTENSION.get(extension), kind_of(name)
    if kind in _TEXT_KINDS:
        # A crash or a rotation leaves a run of zero bytes in a log.
        head = _HOLE.sub(b"", head) or head
    if kind in _RECORDINGS or not _is_text(head):
        # The reader of a binary format says what is wrong with a file that has its extension.
        return named if named and named.magic else None
    if named and not named.magic:
        return named
    # A maildir name starts with a time and ends with a host, whose domain may look like `.org`.
    if kind in _TEXT_KINDS and not name[:10].isdigit():
        return TEXT
    if opening := _OPENING.match(head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")):
        return _TEXTUAL[(opening.lastindex or 0) - 1]
    return named if named and extension not in _LOOSELY_NAMED else TEXT


def _is_text(head: bytes) -> bool:
    sample = head[:_SAMPLE]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if controls * 50 <= len(sample) or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return True
    # UTF-16 and UTF-32 are full of zero bytes, but never have this many in a row.
    return 0 in head and bytes(7) not in head and encoding_of(head)[:6] in ("utf-16", "utf-32")
