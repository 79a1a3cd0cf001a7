"""Hiera, the encoder of SAM 2.1 tiny: four stages, each half as fine as the one before."""

from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import gelu, interpolate, pad

from inkwalk.vision.network import FAST, Network, attend

WINDOWS = (8, 8, 4, 4, 14, None, 14, None, 14, None, 14, 7)
"""The side of the squares within which each block attends. None is the whole picture."""
HALVING_BLOCKS = (1, 3, 10)
HEAD_CHANNELS = 96

Grid = Float[Tensor, "side side channels"]


def encode_stages(hiera: Network, pixels: Grid) -> list[Grid]:
    """Maps at a quarter of the picture's side, an eighth, a sixteenth and a thirty-second."""
    grid = hiera.patches("patch_embed.projection", pixels, stride=4, padding=3)
    side, tile = len(grid), hiera["pos_embed_window"][0].movedim(0, 2)
    broad = hiera["pos_embed"].movedim(1, 3).contiguous().movedim(3, 1)
    grid += interpolate(broad, (side, side), mode="bicubic")[0].movedim(0, 2)
    grid += tile.repeat(side // len(tile), side // len(tile), 1)
    stages = []
    for number, block in enumerate(hiera.layers("blocks", len(WINDOWS))):
        normed, halves = block.norm("layer_norm1", grid).to(FAST), number in HALVING_BLOCKS
        if halves:
            stages.append(grid)
            grid = _halved(block.linear("proj", normed)[None])[0]
        grid += _within_windows(block / "attn", normed, WINDOWS[number] or len(normed), halves)
        normed = block.norm("layer_norm2", grid)
        grid += block.perceptron(("mlp.proj_in", "mlp.proj_out"), normed, gelu)
    return [*stages, grid]


def _within_windows(attention: Network, grid: Grid, window: int, halves: bool) -> Grid:
    side, spare = len(grid), -len(grid) % window
    count = (side + spare) // window
    padded = pad(grid, (0, 0, 0, spare, 0, spare)) if spare else grid
    windows = padded.view(count, window, count, window, -1).transpose(1, 2).flatten(0, 1)
    query, key, value = attention.linear("qkv", windows.contiguous()).chunk(3, dim=3)
    if halves:
        query, side, window = _halved(query), side // 2, window // 2
    heads = query.shape[3] // HEAD_CHANNELS
    mixed = attend(query.flatten(1, 2), key.flatten(1, 2), value.flatten(1, 2), heads).to(FAST)
    whole = mixed.view(count, count, window, window, -1).transpose(1, 2).flatten(2, 3).flatten(0, 1)
    return attention.linear("proj", whole[:side, :side].contiguous())


def _halved(grids: Float[Tensor, "grids side side channels"]) -> Tensor:
    rows = grids[:, ::2].maximum(grids[:, 1::2])
    return rows[:, :, ::2].maximum(rows[:, :, 1::2])
