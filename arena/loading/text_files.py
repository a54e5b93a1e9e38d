"""Line-by-line reading of users' text files."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError

DEFAULT_ENCODING = "utf-8"
MAX_LINE_LENGTH = 1_000_000
_BYTE_ORDER_MARK = "\ufeff"


def read_lines(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    r"""Read a text file with any line endings. An undecodable byte becomes an escape such as ``\xfc``.

    Args:
        path: The file.
        encoding: The name of a Python codec.

    Yields:
        Each line with its newline, and without a byte-order mark.

    Raises:
        InputError: `encoding` is unknown, or the file cannot be read or is not text.
    """
    try:
        with path.open(encoding=encoding, errors="backslashreplace") as file:
            while line := file.readline(MAX_LINE_LENGTH):
                if "\0" in line:
                    raise InputError(
                        f"{path} is not {encoding} text: it has null bytes, as UTF-16, a compressed file "
                        "or a workbook does; save it as UTF-8 text"
                    )
                if len(line) == MAX_LINE_LENGTH:
                    raise InputError(f"{path} has a line of {MAX_LINE_LENGTH:,} characters or more")
                yield line.removeprefix(_BYTE_ORDER_MARK)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (LookupError, UnicodeError) as error:
        raise InputError(f"cannot decode {path}: {error}") from None
