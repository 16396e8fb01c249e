"""Reading and writing the user's files."""

import errno
import os
import shutil
from codecs import BOM_UTF8
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ridgesym.errors import InputError

_ENCODINGS = ("utf-8", "windows-1252", "latin-1")


def decode(data: bytes, name: str) -> str:
    """A file's text, with plain newlines. Every reader gets its text from here."""
    if Path(name).suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{name}: a workbook cannot be read; save the sheet as CSV")
    text = _decoded(data).text
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


class _Decoded(NamedTuple):
    text: str
    encoding: str


def _decoded(data: bytes) -> _Decoded:
    """In the encoding that a byte order mark names, or else in the first of `_ENCODINGS` that fits."""
    from bs4 import UnicodeDammit

    if data in (b"", BOM_UTF8):
        return _Decoded("", "utf-8")  # The library logs a warning for an empty text.
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    return _Decoded(decoded.unicode_markup or "", decoded.original_encoding or "utf-8")


def read_stream(stream: BinaryIO, name: str, most_bytes: int) -> str:
    data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise InputError(f"{name}: larger than the limit of {most_bytes / 1e6:g} MB")
    return decode(data, name)


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path), most_bytes)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be opened: {error.strerror}") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, whenever the writer is stopped. Links and permissions stay."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                file.write(content.encode() if isinstance(content, str) else content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


def append_lines(path: Path, lines: str) -> None:
    """Add to a file in place and in its own encoding, in one write. A letter that the encoding lacks becomes "?"."""
    text, encoding = _decoded(kept := read_bytes(path))
    added = (("" if text.endswith(("\n", "\r")) else "\r\n") + lines).encode(encoding, "replace")
    try:
        with path.open("ab", buffering=0) as file:
            if file.write(added) != len(added):
                file.truncate(len(kept))
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    advice = "; if it is open in another program, close it" if isinstance(error, PermissionError) else ""
    return InputError(f"{path}: cannot be written: {error.strerror}{advice}")
