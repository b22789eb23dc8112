"""Read exports back with other programs' libraries."""

import numpy as np
import pypdfium2

MM_A_POINT = 25.4 / 72


def pdf_pages(path):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(path)]


def pdf_picture(path, pixels_a_mm=6):
    """The first page as RGB values, and its size in millimetres."""
    page = pypdfium2.PdfDocument(path)[0]
    picture = page.render(scale=pixels_a_mm * MM_A_POINT).to_pil().convert("RGB")
    return np.asarray(picture).astype(int), tuple(round(side * MM_A_POINT) for side in page.get_size())


def of_hue(picture, colour):
    """Where a picture has a colour, however deep the hillshade makes it."""
    wanted = np.array(list(bytes.fromhex(colour[1:])), float)
    wanted -= wanted.mean()
    seen = picture[..., :3] - picture[..., :3].mean(axis=-1, keepdims=True)
    strength = np.linalg.norm(seen, axis=-1)
    return (strength > 15) & (seen @ wanted > 0.99 * strength * np.linalg.norm(wanted))
