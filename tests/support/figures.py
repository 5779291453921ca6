"""Find the text of a figure that cannot be read."""

from itertools import combinations

from matplotlib.text import Text

from moodcourse.reporting.figure_files import settle_layout


def unreadable_text(figure):
    """Text that leaves the figure or overlaps other text. Slanted text is judged by the edges alone."""
    canvas, drawn, draw = settle_layout(figure), {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            drawn[text] = text.get_window_extent(renderer).padded(-figure.dpi / 150)

    Text.draw = record
    try:
        canvas.draw()
    finally:
        Text.draw = draw
    inside = figure.bbox.contains
    faults = [
        f"clipped: {text.get_text()}" for text, box in drawn.items() if not inside(*box.p0) or not inside(*box.p1)
    ]
    upright = [text for text in drawn if text.get_rotation() % 90 == 0]
    pairs = [(one, other) for one, other in combinations(upright, 2) if drawn[one].overlaps(drawn[other])]
    return faults + [f"overlap: {one.get_text()} | {other.get_text()}" for one, other in pairs]
