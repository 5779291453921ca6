"""The light copies of figures that the report holds. The files are the ones to print."""

import base64
import io
from pathlib import Path

from PIL import Image

from moodcourse.reporting.document import Exhibit, Section

PREVIEW_DPI, SCREEN_DPI = 200, 130
TALLEST_WEBP = 16_383


def with_previews(section: Section, folder: str | Path) -> Section:
    """`folder` is the one that holds figures/."""
    exhibits = [
        exhibit | _preview(Path(folder, exhibit["source"])) if exhibit["kind"] == "Figure" else exhibit
        for exhibit in section["exhibits"]
    ]
    return section | {"exhibits": exhibits}


def _preview(png: Path) -> Exhibit:
    preview = io.BytesIO()
    with Image.open(png) as picture:
        dpi = picture.info["dpi"][0]
        width, height = (round(pixels * SCREEN_DPI / dpi) for pixels in picture.size)
        picture.thumbnail((picture.width * PREVIEW_DPI / dpi, TALLEST_WEBP), Image.Resampling.HAMMING)
        picture.save(preview, "webp", quality=72, method=2)
    return {"image": base64.b64encode(preview.getvalue()).decode(), "width": width, "height": height}
