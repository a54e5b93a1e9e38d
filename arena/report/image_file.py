"""Writes a PNG file that may replace only an earlier image of Arena's."""

from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..errors import InputError
from .output_file import open_output_file

SOFTWARE = "Arena"
"""The value of the PNG keyword ``Software`` that marks an image as replaceable."""


def check_image_path(path: Path) -> None:
    """Raise `InputError` if `path` exists and `write_image` did not write it."""
    try:
        with Image.open(path, formats=["PNG"]) as image:
            is_replaceable = image.info.get("Software") == SOFTWARE
    except OSError, Image.DecompressionBombError:
        is_replaceable = not path.exists()
    if not is_replaceable:
        raise InputError(f"{path} already exists and is not an image that Arena wrote; choose another name")


def write_image(path: Path, image: Image.Image) -> None:
    """Replace `path`, which has passed `check_image_path`, or raise `InputError`."""
    metadata = PngInfo()
    metadata.add_text("Software", SOFTWARE)
    with open_output_file(path) as file:
        image.save(file, "PNG", pnginfo=metadata)
