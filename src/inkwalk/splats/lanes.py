"""Eight floats as one value in compiled kernels.

Numba vectorises only long, plain loops. `Lanes` is an LLVM vector with arithmetic operators, so
a kernel can keep its sums in registers across short, irregular ones. LLVM lowers it to whatever
the processor has. Scalars mix with lanes freely.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 8

Lanes = Any
"""Exists only inside compiled code."""

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_FOUR = ir.VectorType(ir.FloatType(), 4)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FAST = ("contract", "reassoc", "nsz", "arcp")

_compiled: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
"""Callers leave out the first parameter, which Numba's own annotations do not allow for."""


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)  # type: ignore[no-untyped-call]


def _as_lanes(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _lanes:
        return value
    scalar = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTS([0] * LANES))


def _operation(result: Any, build: Callable[..., Any]) -> Any:
    """A compiled function of a tuple of lanes and scalars, whose code `build` emits."""

    def typed(_: Any, operands: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pairs = zip(cgutils.unpack_tuple(builder, arguments[0]), operands, strict=True)
            return build(builder, *(_as_lanes(context, builder, *pair) for pair in pairs))

        return result(operands), emit

    return intrinsic(typed)


def _llvm(name: str, result: Any = _FLOATS) -> Callable[..., Any]:
    def call(builder: Any, *values: Any) -> Any:
        signature = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v8f32")
        return builder.call(function, values, fastmath=(*_FAST, "nnan"))

    return call


def _define(functions: list[Any], build: Callable[..., Any]) -> None:
    operation = _operation(_lanes, build)

    def choose(a: Any, b: Any) -> Any:
        return (lambda a, b: operation((a, b))) if _lanes in (a, b) else None

    for function in functions:
        overload(function, strict=False)(choose)


_define([operator.add, operator.iadd], lambda builder, a, b: builder.fadd(a, b, flags=_FAST))
_define([operator.sub, operator.isub], lambda builder, a, b: builder.fsub(a, b, flags=_FAST))
_define([operator.mul, operator.imul], lambda builder, a, b: builder.fmul(a, b, flags=_FAST))
_define([operator.truediv], lambda builder, a, b: builder.fdiv(a, b, flags=_FAST))


def _function(result: Any, build: Callable[..., Any]) -> Any:
    operation = _operation(result, build)

    def function(*operands: Any) -> Any:
        raise TypeError("lanes exist only in compiled code")

    overload(function)(lambda *operands: lambda *operands: operation(operands))
    return function


def _where_less(builder: Any, a: Any, b: Any, value: Any) -> Any:
    # By the sign bit: LLVM takes a comparison of eight lanes apart on processors that have four.
    signs = builder.ashr(builder.bitcast(builder.fsub(a, b), _INTS), _INTS([31] * LANES))
    return builder.bitcast(builder.and_(signs, builder.bitcast(value, _INTS)), _FLOATS)


def _total(builder: Any, values: Any) -> Any:
    return _llvm("vector.reduce.fadd", ir.FloatType())(builder, ir.FloatType()(0), values)


def _span_bits(builder: Any, firsts: Any, ends: Any) -> Any:
    below = [builder.shl(_INTS([1] * LANES), builder.fptosi(v, _INTS)) for v in (firsts, ends)]
    spans = builder.and_(
        builder.sub(_INTS([0] * LANES), below[0]), builder.sub(below[1], _INTS([1] * LANES))
    )
    rows = builder.trunc(spans, ir.VectorType(ir.IntType(8), LANES))
    return builder.bitcast(rows, ir.IntType(64))


spread = _function(_lanes, lambda builder, value: value)
"""spread(scalar): the same value in every lane."""
absolute = _function(_lanes, _llvm("fabs"))
root = _function(_lanes, _llvm("sqrt"))
lesser = _function(_lanes, _llvm("minnum"))
greater = _function(_lanes, _llvm("maxnum"))
where_less = _function(_lanes, _where_less)
"""where_less(a, b, value): `value` where a < b, and 0 elsewhere."""
total = _function(types.float32, _total)
largest = _function(types.float32, _llvm("vector.reduce.fmax", ir.FloatType()))
span_bits = _function(types.int64, _span_bits)
"""span_bits(firsts, ends): byte k has its bits set from firsts[k] up to ends[k], both in 0 to 8."""


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _FLOATS.as_pointer())


def _is_plain(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


@_compiled
def load(_: Any, array: Any, index: Any) -> Any:
    """load(array, index): eight values from a flat index on. Bounds are not checked."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_lanes(array, types.intp), emit) if _is_plain(array) else None


@_compiled
def store(_: Any, array: Any, index: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return (types.void(array, types.intp, _lanes), emit) if _is_plain(array) else None


@_compiled
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """prefetch(array, index): asks for a flat index to be brought into the cache meanwhile."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        address = builder.bitcast(_address(context, builder, signature, arguments), pointer)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # To read, to keep, data.

    return (types.void(array, types.intp), emit) if _is_plain(array) else None


def _two_rows(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    array, first, stride = arguments[:3]
    return [
        builder.bitcast(_address(context, builder, signature, (array, index)), _FOUR.as_pointer())
        for index in (first, builder.add(first, stride))
    ]


@_compiled
def gather(_: Any, array: Any, index: Any, stride: Any) -> Any:
    """gather(array, index, stride): four values from `index` on, and four a stride further."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = [
            builder.load(row, align=4) for row in _two_rows(context, builder, signature, arguments)
        ]
        return builder.shuffle_vector(*rows, _INTS(list(range(LANES))))

    return (_lanes(array, types.intp, types.intp), emit) if _is_plain(array) else None


@_compiled
def scatter(_: Any, array: Any, index: Any, stride: Any, values: Any) -> Any:
    """The opposite of `gather`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for first, row in zip(
            (0, 4), _two_rows(context, builder, signature, arguments), strict=True
        ):
            chosen = ir.VectorType(ir.IntType(32), 4)(list(range(first, first + 4)))
            builder.store(builder.shuffle_vector(arguments[3], arguments[3], chosen), row, align=4)

    return (types.void(array, types.intp, types.intp, _lanes), emit) if _is_plain(array) else None


@_compiled
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit


@_compiled
def take_ticket(_: Any, counter: Any) -> Any:
    """Counts `counter[0]` up atomically and returns what it was, so threads can share a queue."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(counter)(context, builder, arguments[0])
        return builder.atomic_rmw("add", array.data, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), emit
