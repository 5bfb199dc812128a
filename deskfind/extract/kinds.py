"""The kinds of file that users filter by."""

from enum import IntEnum


class Kind(IntEnum):
    """A family of formats. The numbers are stored in segments."""

    OTHER = 0
    PDF = 1
    DOCUMENT = 2
    SPREADSHEET = 3
    PRESENTATION = 4
    MAIL = 5
    TEXT = 6
    CODE = 7
    WEB = 8
    BOOK = 9
    ARCHIVE = 10
    PICTURE = 11
    AUDIO = 12
    VIDEO = 13


_EXTENSIONS = {
    Kind.PDF: "pdf",
    Kind.DOCUMENT: "doc docm docx dot dotm dotx fodt odg odm odt ott pages rtf sxw wpd",
    Kind.SPREADSHEET: "csv fods numbers ods ots sxc tsv xls xlsb xlsm xlsx xlt xltm xltx",
    Kind.PRESENTATION: "fodp key odp otp pot potm potx pps ppsm ppsx ppt pptm pptx sxi",
    Kind.MAIL: "eml emlx mbox mbx msg ost pst",
    Kind.TEXT: "adoc bib ics log markdown md mdown mdx mkd nfo org qmd rmd rst srt tex text txt "
    "vcf vtt",
    Kind.CODE: "asm awk bash bat c cc cfg cjs clj cmake cmd conf cpp cs css cxx dart diff dts "
    "dtsi el erl ex exs f f90 fs go gradle groovy h hh hpp hs ini ipynb java jl js json jsonl jsx "
    "kt kts less lisp lua m mjs mk ml mm nix pas patch php pl pm properties proto ps1 py pyi pyx "
    "r rb rs s sass scala scss sh sql svelte swift tcl tf toml ts tsx v vb vue xsd xsl xslt yaml "
    "yml zig zsh",
    Kind.WEB: "atom htm html mht mhtml rss shtml xhtml xml",
    Kind.BOOK: "azw azw3 djvu epub fb2 mobi",
    Kind.ARCHIVE: "7z bz2 cab dmg gz iso rar tar tbz tbz2 tgz txz xz zip zst",
    Kind.PICTURE: "arw avif bmp cr2 cr3 dng emf gif heic heif ico jpeg jpg nef png psd svg tif "
    "tiff webp wmf xcf",
    Kind.AUDIO: "aac aif aiff flac m4a m4b mid midi mp3 oga ogg opus wav wma",
    Kind.VIDEO: "3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg ogv vob webm wmv",
}
_KINDS = {extension: kind for kind, names in _EXTENSIONS.items() for extension in names.split()}
_OTHER = Kind.OTHER


def extension_of(name: str) -> str:
    """What follows the last dot, in lower case; empty without a dot."""
    _, dot, extension = name.rpartition(".")
    return extension.lower() if dot else ""


def kind_of(name: str) -> Kind:
    """The kind that a file's name suggests."""
    return _KINDS.get(extension_of(name), _OTHER)
