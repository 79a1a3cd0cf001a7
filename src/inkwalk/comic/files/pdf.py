"""A PDF's pages: a scan at its own pixels, and anything else sharp enough to read."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from inkwalk.arrays import Rgb
from inkwalk.comic.files.contents import MAX_PAGES, Contents, damaged, encrypted, too_many_pages
from inkwalk.comic.load import MAX_MEGAPIXELS, check_size, too_many_pixels, unless_blank
from inkwalk.errors import InkwalkError

VECTOR_WIDTH = 1400  # Pixels across the shorter side: small lettering is then 12 pixels high.
MAX_DRAWN_PIXELS = 40e6
SCAN_SHARE = 0.5  # Of the page, that a picture covers when it sets the page's resolution.
NAME_BYTES = 16

_pdfium = threading.RLock()  # PDFium allows one thread at a time, across all documents.


@contextmanager
def pdf_contents(path: Path) -> Iterator[Contents]:
    document = _open(path)
    try:
        with _pdfium:
            count, title = len(document), document.get_metadata_value("Title")
            is_rtl = _preference(document, b"Direction") == b"R2L"
        if count > MAX_PAGES:
            raise too_many_pages(path.name)
        pages = [partial(_render, document, number) for number in range(count)]
        yield Contents([*pages], title, "rtl" if is_rtl else None)
    finally:
        with _pdfium:
            document.close()


def _open(path: Path) -> pdfium.PdfDocument:
    with _pdfium:
        # Not through the wrapper, which gives a document without pages the last one's error.
        handle = raw.FPDF_LoadDocument(bytes(path), None)
        if not handle:
            is_locked = raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise encrypted(path.name) if is_locked else damaged(path.name)
        document = pdfium.PdfDocument(handle)
        if len(document) == 0:
            document.close()
            raise InkwalkError(f"{path.name} is empty: it has no pages. Choose another file.")
        return document


def _preference(document: pdfium.PdfDocument, key: bytes) -> bytes:
    value = (ctypes.c_char * NAME_BYTES)()
    raw.FPDF_VIEWERREF_GetName(document, key, value, NAME_BYTES)
    return bytes(value.value)


def _render(document: pdfium.PdfDocument, number: int, name: str, side: int | None) -> Rgb:
    try:
        with _pdfium, closing(document[number]) as page:
            scale = _pixels_a_point(page, name)
            width, height = (round(length * scale) for length in page.get_size())
            check_size((width, height), name)
            if side and (shrunk := side / min(width, height)) < 1:
                width, height = round(width * shrunk), round(height * shrunk)
            bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR)
            with closing(bitmap):
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
                raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT)
                pixels = np.array(bitmap.to_numpy()[..., ::-1], order="C")
    except pdfium.PdfiumError as error:
        raise damaged(name) from error
    return pixels if side else unless_blank(pixels, name)


def _pixels_a_point(page: pdfium.PdfPage, name: str) -> float:
    width, height = page.get_size()
    if min(width, height) <= 0:
        raise damaged(name)
    scans, has_vectors = [], False
    for thing in page.get_objects():
        if thing.type != raw.FPDF_PAGEOBJ_IMAGE:
            has_vectors |= _is_visible(thing)
            continue
        pixels = math.prod(thing.get_px_size())
        if pixels > MAX_MEGAPIXELS * 1_000_000:
            raise too_many_pixels(name)
        left, bottom, right, top = thing.get_bounds()
        if (area := (right - left) * (top - bottom)) > SCAN_SHARE * width * height:
            scans.append(math.sqrt(pixels / area))
    legible = [VECTOR_WIDTH / min(width, height)] if has_vectors or not scans else []
    return float(min(max(scans + legible), math.sqrt(MAX_DRAWN_PIXELS / (width * height))))


def _is_visible(thing: pdfium.PdfObject) -> bool:
    """A scanner lays invisible text over its picture, for searching."""
    return bool(
        thing.type != raw.FPDF_PAGEOBJ_TEXT
        or raw.FPDFTextObj_GetTextRenderMode(thing) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    )
