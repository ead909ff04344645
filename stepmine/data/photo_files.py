"""Reading a PNG, JPEG or WebP file into a table of pixels."""

import io
import math
import struct
import warnings

import numpy as np
import pandas as pd
from PIL import ExifTags, Image, ImageCms, ImageOps

from algos import BadInput
from stepmine.data.photos import CHANNELS
from stepmine.data.table import Table

FORMATS = ("PNG", "JPEG", "WEBP")
MAX_PIXELS = 50_500_000  # a “50 megapixel” camera gives up to 8,192 × 6,144
KEPT_PIXELS, KEPT_SIDE = 240 * 160, 400
TOO_LARGE = "The photo is larger than the limit of 50 megapixels: save a smaller copy."


def is_photo(data: bytes) -> bool:
    webp = data[:4] == b"RIFF" and data[8:12] == b"WEBP"
    return webp or data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")) or is_unread(data)


def is_unread(data: bytes) -> bool:
    """HEIC, AVIF, GIF or TIFF."""
    boxed = data[4:8] == b"ftyp" and data[8:11] in (b"hei", b"mif", b"avi")
    return boxed or data.startswith((b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"))


def read_photo(data: bytes) -> Table:
    if is_unread(data):
        raise BadInput("This kind of picture cannot be read: save it as PNG, JPEG or WebP.")
    notes: list[str] = []
    try:
        with warnings.catch_warnings(action="ignore"):  # of large sizes, and of odd camera tags
            image = decoded(Image.open(io.BytesIO(data), formats=FORMATS), notes)
    except BadInput:
        raise
    except Image.DecompressionBombError:
        raise BadInput(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise BadInput("The photo is damaged or cut short, so it cannot be read.") from None
    y, x = np.indices((image.height, image.width)).reshape(2, -1) + 1
    values = np.column_stack([x, y, np.asarray(image).reshape(-1, 3)])
    cells = pd.DataFrame(values, columns=["x", "y", *CHANNELS])
    kinds = dict.fromkeys(cells.columns, "number")
    return Table(cells.astype(float), kinds, cells, notes=tuple(notes), guesses={"layout": "photo"})


def decoded(image: Image.Image, notes: list[str]) -> Image.Image:
    """Small, upright, opaque and in sRGB. So far only the file's header has been read."""
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise BadInput(TOO_LARGE)
    if getattr(image, "is_animated", False) and image.format != "MPO":
        notes.append("The picture is animated; its first frame is used.")
    scale = min(1, math.sqrt(KEPT_PIXELS / (width * height)), KEPT_SIDE / max(width, height))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    image.draft(None, (2 * size[0], 2 * size[1]))  # a JPEG can be decoded at an eighth of its size
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None

    if image.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = (image if image.mode == mode else image.convert(mode)).resize(
        size, Image.Resampling.BOX
    )
    if mode == "RGBA":
        if np.asarray(image)[..., 3].min() < 255:
            notes.append("Transparent parts are laid on white.")
        image = Image.alpha_composite(Image.new("RGBA", size, "white"), image).convert("RGB")
    if profile:
        image = in_srgb(image, profile, notes)
    if orientation in range(2, 9):
        image.getexif()[ExifTags.Base.Orientation] = orientation
        image = ImageOps.exif_transpose(image)
        width, height = (height, width) if orientation > 4 else (width, height)
        notes.append("The photo is turned upright, as its camera's tag asks.")
    if image.size != (width, height):
        notes.append(
            f"The photo is scaled down from {width:,} × {height:,} to "
            f"{image.width} × {image.height} pixels."
        )
    return image


def in_srgb(image: Image.Image, profile: bytes, notes: list[str]) -> Image.Image:
    """Many phones save in a wider colour space, in which the same numbers mean other colours."""
    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb) or image
    except ImageCms.PyCMSError:
        notes.append("The photo's colour profile cannot be read; its colours are taken as sRGB.")
        return image
