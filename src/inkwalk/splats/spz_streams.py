"""The containers of SPZ: gzip to version 3, and Zstandard streams in version 4.

Nothing is unpacked beyond the size that the header asks for.
"""

import struct
import zlib
from collections.abc import Sequence

import zstandard

from inkwalk.splats.stored import thread_pool
from inkwalk.splats.unreadable import UnreadableError

GZIP_MAGIC = b"\x1f\x8b\x08"
COMMENTED_GZIP = GZIP_MAGIC + b"\x10\0\0\0\0\0\xff"
"""A gzip header with no time and no system, which a comment follows."""
GZIP_LEVEL = 4
"""Higher levels take several times as long, and save a few percent."""
PIECE = 2**20
"""Bytes that one thread deflates. Each piece starts afresh, which costs little at this size."""
TABLE_PLACE = struct.Struct("<15xBI")
TABLE_ENTRY = struct.Struct("<QQ")


def gzip_with_comment(raw: bytes, comment: str) -> bytes:
    """One gzip member, as every reader wants, though deflated in threads."""

    def deflate(start: int) -> bytes:
        deflater = zlib.compressobj(GZIP_LEVEL, wbits=-zlib.MAX_WBITS)
        ending = zlib.Z_SYNC_FLUSH if start + PIECE < len(raw) else zlib.Z_FINISH
        return deflater.compress(raw[start : start + PIECE]) + deflater.flush(ending)

    with thread_pool() as pool:
        pieces = list(pool.map(deflate, range(0, len(raw), PIECE)))
    trailer = struct.pack("<II", zlib.crc32(raw), len(raw) % 2**32)
    return b"".join([COMMENTED_GZIP, comment.encode(), b"\0", *pieces, trailer])


def gzip_comment(content: bytes) -> str:
    if not content.startswith(COMMENTED_GZIP):
        return ""
    return content[len(COMMENTED_GZIP) : content.index(0, len(COMMENTED_GZIP))].decode("latin-1")


def gunzip_start(content: bytes, size: int) -> bytes:
    return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(content, size)


def gunzip(content: bytes, size: int) -> bytes:
    """At least `size` bytes, unless the file holds fewer. The checksum must be there, and right."""
    inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
    # Extensions may follow the splats, and the checksum follows them.
    limit = 2 * size + PIECE
    raw = inflater.decompress(content, limit)
    if len(raw) == limit:
        raise UnreadableError("it unpacks to far more than its header claims")
    if len(raw) >= size and not inflater.eof:
        raise UnreadableError("it is cut short")
    return raw


def unpack_streams(content: bytes, sizes: Sequence[int]) -> list[bytes]:
    """The sections of a version 4 file, which should have these sizes. Empty ones are not kept."""
    stream_count, table_start = TABLE_PLACE.unpack_from(content)
    start = table_start + stream_count * TABLE_ENTRY.size
    entries = TABLE_ENTRY.iter_unpack(content[table_start:start])
    sections = []
    for size in sizes:
        packed_size, _ = next(entries, (0, 0)) if size else (0, 0)
        stream = memoryview(content)[start : start + packed_size]
        try:
            sections.append(zstandard.ZstdDecompressor().stream_reader(stream).read(size))
        except zstandard.ZstdError as error:
            raise UnreadableError("it is cut short or damaged") from error
        start += packed_size
    if start > len(content):
        raise UnreadableError("it is cut short")
    return sections
