"""Small comics in every kind of container."""

import io
import tarfile
import zipfile

from PIL import Image, ImageDraw


def picture(number):
    """Its width tells which it is."""
    image = Image.new("RGB", (200 + number, 300), "white")
    ImageDraw.Draw(image).rectangle((20, 20, 180, 280), "gold", "black", 4)
    return image


def encoded(number, kind="PNG"):
    picture(number).save(file := io.BytesIO(), kind)
    return file.getvalue()


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def write_tar(path, files):
    with tarfile.open(path, "w") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


def write_folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def write_pdf(path, numbers):
    first, *rest = map(picture, numbers)
    first.save(path, "PDF", save_all=True, append_images=rest, title="Gold", resolution=150)
    return path


EPUB = {
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/>'
    "</rootfiles></container>",
    "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata><title>Gold</title>'
    '</metadata><manifest><item id="a" href="text/a.xhtml" media-type="application/xhtml+xml"/>'
    '<item id="b" href="text/b.xhtml" media-type="application/xhtml+xml"/></manifest>'
    '<spine page-progression-direction="rtl"><itemref idref="b"/><itemref idref="a"/></spine>'
    "</package>",
    "OPS/text/a.xhtml": '<html><img alt="" src="../art/a%201.png"></html>',
    "OPS/text/b.xhtml": '<html><svg><image xlink:href="../art/b.png"/></svg></html>',
    "OPS/art/a 1.png": encoded(1),
    "OPS/art/b.png": encoded(2),
}
