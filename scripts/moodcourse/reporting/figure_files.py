"""Write a figure in the formats that the config asks for."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def settle_layout(figure: Figure) -> FigureCanvasAgg:
    """Work out the layout once. Left to itself, matplotlib would rehearse the drawing for every file."""
    canvas = FigureCanvasAgg(figure)
    if (engine := figure.get_layout_engine()) and figure.axes:
        engine.execute(figure)
    figure.set_layout_engine(None)
    return canvas


def save_figure(figure: Figure, paths: Iterable[str | Path]) -> None:
    """The same results give the same bytes."""
    canvas = settle_layout(figure)
    canvas.draw()
    # Journals ask for pictures without transparency.
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    for path in map(Path, paths):
        if path.suffix in _UNDATED:
            figure.savefig(path, metadata=_UNDATED[path.suffix])
        else:
            picture.save(path, dpi=(figure.dpi, figure.dpi), compression="tiff_lzw", compress_level=4)
