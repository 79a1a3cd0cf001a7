"""Blending ellipses front to back within tiles, and the gradients of that.

A tile is 8 by 8 blocks of 4 by 4 pixels, so one 64-bit mask names any set of its blocks. A splat
visits only those that it touches and that still let light through. The masks are kept, and the
backward pass visits the same blocks in the same order.
"""

from typing import Any

import numpy as np
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.lanes import (
    LANES,
    Lanes,
    absolute,
    gather,
    greater,
    largest,
    lesser,
    load,
    lowest_bit,
    prefetch,
    root,
    scatter,
    span_bits,
    spread,
    store,
    take_ticket,
    total,
    where_less,
)
from inkwalk.splats.projection import (
    ACROSS,
    DEPTH,
    ELLIPSE,
    LIMIT,
    OPACITY,
    PP,
    PQ,
    QQ,
    RED,
    TILE,
    UNREST,
    P,
    Q,
    X,
    Y,
)
from inkwalk.splats.triples import set_triple, triple_at

_f32 = np.float32

SPENT = _f32(2e-3)
"""A block is finished once no pixel lets more than this through: half a grey level."""
PLANES = 5
"""Of a picture: premultiplied red, green, blue and depth, and how much light is let through."""

# A tile's state is kept by half blocks of 4 by 2 pixels, each with these lanes. The backward pass
# keeps gradients in the first four, and in _BEHIND what the splats to come add to the loss.
_RED, _GREEN, _BLUE, _DEPTH, _CLEAR, _BEHIND, _COLUMN, _ROW, _HALF = range(0, 9 * LANES, LANES)
_AHEAD = 16  # Splats: about as many as are blended while memory answers.
_HALVES = TILE * TILE // LANES
_ROW_TOPS = np.arange(0, TILE, 4, dtype=_f32)


@njit(cache=True, forceinline=True)
def _place(half: int) -> tuple[int, int]:
    """The top left pixel of a half block, in its tile."""
    return (half >> 1 & 7) * 4, (half >> 4) * 4 + (half & 1) * 2


@njit(cache=True, forceinline=True)
def _look_ahead(ellipses: Array, members: Array, turn: int) -> None:
    """In the order of depth, a large cloud's ellipses lie all over memory."""
    first = np.int64(members[min(turn + _AHEAD, len(members) - 1)]) * ELLIPSE
    prefetch(ellipses, first)
    prefetch(ellipses, first + ELLIPSE - 1)


@njit(cache=True)
def _new_state() -> Array:
    state = np.empty(_HALVES * _HALF, _f32)
    for half in range(_HALVES):
        x, y = _place(half)
        for lane in range(LANES):
            state[half * _HALF + _COLUMN + lane] = x + lane % 4
            state[half * _HALF + _ROW + lane] = y + lane // 4
    return state


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _footprint(ellipses: Array, i: int, left: Any, top: Any) -> Any:
    """The blocks that an ellipse touches, from its extent in each row of blocks."""
    x, y, limit = ellipses[i, X] - left, ellipses[i, Y] - top, ellipses[i, LIMIT]
    across, shear, down = triple_at(ellipses, i, ACROSS)
    widest = -shear / down * np.sqrt(limit / (shear * shear + down * down))
    upper = load(_ROW_TOPS, 0) - y
    at_right, at_left = (
        lesser(greater(upper, widest), upper + 3),
        lesser(greater(upper, -widest), upper + 3),
    )
    room_right = limit - at_right * at_right * (down * down)
    room_left = limit - at_left * at_left * (down * down)
    blocks = _f32(0.25) / across
    first = (x + _f32(1)) * _f32(0.25) - (root(absolute(room_left)) + at_left * shear) * blocks
    end = (x + _f32(4)) * _f32(0.25) + (root(absolute(room_right)) - at_right * shear) * blocks
    end = where_less(0, room_right, lesser(greater(end, 0), 8))
    return span_bits(lesser(greater(first, 0), 8), end)


@njit(cache=True, fastmath=True, forceinline=True)
def _shape(ellipses: Array, i: int, left: Any, top: Any) -> tuple[Any, ...]:
    """An ellipse as `_alpha` takes it, in a tile's own pixels."""
    x, y = ellipses[i, X] - left, ellipses[i, Y] - top
    across, shear, down = triple_at(ellipses, i, ACROSS)
    return (
        across,
        shear,
        down,
        across * x + shear * y,
        down * y,
        ellipses[i, LIMIT],
        ellipses[i, OPACITY],
    )


@njit(cache=True, forceinline=True)
def _alpha(shape: tuple[Any, ...], state: Array, at: int) -> tuple[Lanes, Lanes, Lanes]:
    across, shear, down, centre_p, centre_q, limit, opacity = shape
    row = load(state, at + _ROW)
    p, q = load(state, at + _COLUMN) * across + (row * shear - centre_p), row * down - centre_q
    exponent = p * p + q * q
    # A cubic for exp(-exponent / 8), squared three times: within 1e-4, in six operations.
    falloff = 1 + exponent * (-1.2491641e-1 + exponent * (7.6609222e-3 - exponent * 2.5409626e-4))
    falloff *= falloff
    falloff *= falloff
    return where_less(exponent, limit, falloff * falloff * opacity), p, q


@njit(cache=True, fastmath=True, error_model="numpy")
def _blend_tile(
    ellipses: Array, members: Array, masks: Array, left: int, top: int, state: Array, picture: Array
) -> None:
    for at in range(0, len(state), _HALF):
        for plane in range(_RED, _CLEAR, LANES):
            store(state, at + plane, spread(0))
        store(state, at + _CLEAR, spread(1))
    for turn in range(len(members)):
        _look_ahead(ellipses, members, turn)
        masks[turn] = _footprint(ellipses, members[turn], _f32(left), _f32(top))
    unfinished = -1
    for turn in range(len(members)):
        blocks = masks[turn] = masks[turn] & unfinished
        if blocks == 0:
            continue
        i = members[turn]
        shape = _shape(ellipses, i, _f32(left), _f32(top))
        (red, green, blue), depth = triple_at(ellipses, i, RED), ellipses[i, DEPTH]
        while blocks:
            block = lowest_bit(blocks)
            blocks &= blocks - 1
            clearest = spread(0)
            for half in range(2):
                at = (2 * block + half) * _HALF
                clear = load(state, at + _CLEAR)
                weight = _alpha(shape, state, at)[0] * clear
                store(state, at + _RED, load(state, at + _RED) + weight * red)
                store(state, at + _GREEN, load(state, at + _GREEN) + weight * green)
                store(state, at + _BLUE, load(state, at + _BLUE) + weight * blue)
                store(state, at + _DEPTH, load(state, at + _DEPTH) + weight * depth)
                store(state, at + _CLEAR, clear - weight)
                clearest = greater(clearest, clear - weight) if half else clear - weight
            unfinished ^= np.int64(largest(clearest) < SPENT) << block
    for plane in range(PLANES):
        for half in range(_HALVES):
            x, y = _place(half)
            first = (plane * picture.shape[1] + top + y) * picture.shape[2] + left + x
            scatter(picture, first, picture.shape[2], load(state, half * _HALF + plane * LANES))


@njit(cache=True, forceinline=True)
def _begin_backward(picture: Array, d_picture: Array, left: int, top: int, state: Array) -> None:
    _, height, width = picture.shape
    for half in range(_HALVES):
        x, y = _place(half)
        behind = spread(0)
        for plane in range(PLANES):
            first = (plane * height + top + y) * width + left + x
            gradient = gather(d_picture, first, width)
            behind += gradient * gather(picture, first, width)
            store(state, half * _HALF + plane * LANES, gradient)
        store(state, half * _HALF + _CLEAR, spread(1))
        store(state, half * _HALF + _BEHIND, behind)


@njit(cache=True, fastmath=True, error_model="numpy")
def _blend_tile_backward(
    ellipses: Array,
    members: Array,
    masks: Array,
    left: int,
    top: int,
    state: Array,
    sums: Array,
    with_depth: Any,
) -> None:
    for turn in range(len(members)):
        _look_ahead(ellipses, members, turn)
        blocks = masks[turn]
        if blocks == 0:
            continue
        i = members[turn]
        shape = _shape(ellipses, i, _f32(left), _f32(top))
        (red, green, blue), depth = triple_at(ellipses, i, RED), ellipses[i, DEPTH]
        d_red = d_green = d_blue = d_depth = sum_g = unrest = spread(0)
        sum_p = sum_q = sum_pp = sum_pq = sum_qq = spread(0)
        while blocks:
            block = lowest_bit(blocks)
            blocks &= blocks - 1
            for half in range(2):
                at = (2 * block + half) * _HALF
                alpha, p, q = _alpha(shape, state, at)
                clear = load(state, at + _CLEAR)
                weight = alpha * clear
                by_red, by_green = load(state, at + _RED), load(state, at + _GREEN)
                by_blue = load(state, at + _BLUE)
                d_red += weight * by_red
                d_green += weight * by_green
                d_blue += weight * by_blue
                worth = by_red * red + by_green * green + by_blue * blue
                if with_depth is not None:
                    d_depth += weight * load(state, at + _DEPTH)
                    worth += load(state, at + _DEPTH) * depth
                own = weight * worth
                behind = load(state, at + _BEHIND) - own
                store(state, at + _BEHIND, behind)
                store(state, at + _CLEAR, clear - weight)
                g = own - behind * (alpha / (1 - alpha))
                gp, gq = g * p, g * q
                sum_g, unrest, sum_p, sum_q = (
                    sum_g + g,
                    unrest + absolute(g),
                    sum_p + gp,
                    sum_q + gq,
                )
                sum_pp, sum_pq, sum_qq = sum_pp + gp * p, sum_pq + gp * q, sum_qq + gq * q
        sums[turn, P], sums[turn, Q], sums[turn, UNREST] = total(sum_p), total(sum_q), total(unrest)
        sums[turn, PP], sums[turn, PQ], sums[turn, QQ] = total(sum_pp), total(sum_pq), total(sum_qq)
        sums[turn, OPACITY], sums[turn, DEPTH] = total(sum_g), total(d_depth)
        set_triple(sums, turn, RED, (total(d_red), total(d_green), total(d_blue)))


@njit(cache=True)
def _work_through(
    ellipses: Array,
    starts: Array,
    members: Array,
    masks: Array,
    queue: Array,
    tickets: Array,
    picture: Array,
    d_picture: Any,
    sums: Any,
    with_depth: Any,
) -> None:
    columns, state = picture.shape[2] // TILE, _new_state()
    for _ in range(len(queue)):
        ticket = take_ticket(tickets)
        if ticket >= len(queue):
            break
        tile = queue[ticket]
        own = slice(starts[tile], starts[tile + 1])
        left, top = tile % columns * TILE, tile // columns * TILE
        if d_picture is None:
            _blend_tile(ellipses, members[own], masks[own], left, top, state, picture)
        elif own.start < own.stop:
            _begin_backward(picture, d_picture, left, top, state)
            _blend_tile_backward(
                ellipses, members[own], masks[own], left, top, state, sums[own], with_depth
            )


@parallel_kernel()
def blend(
    threads: int,
    ellipses: Array,
    starts: Array,
    members: Array,
    masks: Array,
    queue: Array,
    tickets: Array,
    picture: Array,
    d_picture: Array | None,
    sums: Array | None,
    with_depth: bool | None,
) -> None:
    """Fills `masks`, and `picture`, which is whole tiles in size; or goes backward from them.

    Threads take tiles from `queue` as they come free, counting in `tickets`, a single zero.
    Given `d_picture`, it fills `sums`, over its pixels there, for each member of each tile whose
    mask is not empty. With `with_depth` None, the gradient of depth is zero and costs nothing.
    """
    for _ in prange(threads):
        _work_through(
            ellipses, starts, members, masks, queue, tickets, picture, d_picture, sums, with_depth
        )


@njit(cache=True, nogil=True)
def sum_over_tiles(
    members: Array, masks: Array, by_tile: Array, splats: int
) -> tuple[Array, Array]:
    """The splats that showed, in order, and a row of sums for every splat."""
    sums, showed = np.zeros((splats, ELLIPSE), _f32), np.zeros(splats, np.bool_)
    for turn in range(len(members)):
        if masks[turn]:
            source, target = turn * ELLIPSE, np.int64(members[turn]) * ELLIPSE
            low = load(sums, target) + load(by_tile, source)
            # The two runs of lanes overlap, and agree where they do.
            high = load(sums, target + ELLIPSE - LANES) + load(by_tile, source + ELLIPSE - LANES)
            store(sums, target, low)
            store(sums, target + ELLIPSE - LANES, high)
            showed[members[turn]] = True
    return np.flatnonzero(showed), sums
