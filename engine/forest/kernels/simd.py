"""Sixteen numbers that kernels treat as one value, which LLVM maps to this processor's vector registers.

Numba's own vectoriser gives up on loops as short as ours. Arithmetic and comparisons work element by element,
and a plain number on the right stands for sixteen copies of itself.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

SIMD_WIDTH = 16
intrinsic: Any = extending.intrinsic


class SimdVector(types.Type):
    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"SimdVector({dtype})")


@register_model(SimdVector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, simd: SimdVector) -> None:
        super().__init__(
            manager, simd, ir.VectorType(manager.lookup(simd.dtype).get_value_type(), SIMD_WIDTH)
        )


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    """Reorder elements; the pick `SIMD_WIDTH` gives zero."""
    order = ir.Constant(ir.VectorType(ir.IntType(32), SIMD_WIDTH), picks)
    return builder.shuffle_vector(vector, vector.type(None), order)


def _spread(context: Any, builder: Any, value: Any, given: types.Type, wanted: SimdVector) -> Any:
    if isinstance(given, SimdVector):
        return value
    number = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(context.get_value_type(wanted)(None), number, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * SIMD_WIDTH)


def _define(operation: Any, on_integers: str, on_floats: str = "") -> None:
    compares = on_integers in ("<=", ">=", "!=")

    @type_callable(operation)
    def _type(_: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            if isinstance(left, SimdVector) and (right == left or isinstance(right, types.Number)):
                return SimdVector(types.boolean) if compares else left
            return None

        return typer

    @lower_builtin(operation, SimdVector, types.Any)
    def _lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        simd, given = signature.args
        right = _spread(context, builder, values[1], given, simd)
        if compares:
            special = {types.float32: builder.fcmp_unordered, types.uint8: builder.icmp_unsigned}
            return special.get(simd.dtype, builder.icmp_signed)(on_integers, values[0], right)
        return getattr(builder, on_floats if simd.dtype == types.float32 else on_integers)(values[0], right)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "", "fdiv")
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
_define(operator.le, "<=")
_define(operator.ge, ">=")
_define(operator.ne, "!=")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, values[0]).data
    offset = context.cast(builder, values[1], signature.args[1], types.int64)
    vector = context.get_value_type(SimdVector(array.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The sixteen items from `offset` on, counted through the whole of a contiguous array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=1)

    return SimdVector(array.dtype)(array, offset), build


@intrinsic
def store(_: Any, array: Any, offset: Any, simd: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _spread(context, builder, values[2], simd, SimdVector(array.dtype))
        builder.store(vector, _address(context, builder, signature, values), align=1)

    return types.none(array, offset, simd), build


@intrinsic
def copies(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _spread(context, builder, values[0], number, signature.return_type)

    return SimdVector(types.int64)(number), build


@intrinsic
def with_element(_: Any, simd: Any, index: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = context.cast(builder, values[2], number, simd.dtype)
        return builder.insert_element(values[0], element, values[1])

    return simd(simd, index, number), build


@intrinsic
def element_indices(_: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.get_value_type(signature.return_type)(list(range(SIMD_WIDTH)))

    return SimdVector(types.int64)(), build


@intrinsic
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], values[1], _spread(context, builder, values[2], no, yes))

    return yes(condition, yes, no), build


@intrinsic
def as_floats(_: Any, simd: Any) -> Any:
    """Integers that fit 32 bits, as single-precision numbers."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        short = builder.trunc(values[0], context.get_value_type(SimdVector(types.int32)))
        return builder.sitofp(short, context.get_value_type(signature.return_type))

    return SimdVector(types.float32)(simd), build


@intrinsic
def float_bits(_: Any, simd: Any) -> Any:
    """The bits of single-precision numbers. For numbers from zero up, they sort as the numbers do."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], context.get_value_type(SimdVector(types.int32)))
        return builder.zext(bits, context.get_value_type(signature.return_type))

    return SimdVector(types.int64)(simd), build


@intrinsic
def running_sum(_: Any, simd: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        for span in (1, 2, 4, 8):
            earlier = [
                element // span * span - 1 if element & span else SIMD_WIDTH for element in range(SIMD_WIDTH)
            ]
            sums = builder.add(sums, _shuffle(builder, sums, earlier))
        return sums

    return simd(simd), build


@intrinsic
def copies_of_last(_: Any, simd: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _shuffle(builder, values[0], [SIMD_WIDTH - 1] * SIMD_WIDTH)

    return simd(simd), build


@intrinsic
def count_below(_: Any, floats: Any, limit: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        below = builder.fcmp_ordered("<", values[0], _spread(context, builder, values[1], limit, floats))
        return builder.ctpop(builder.zext(builder.bitcast(below, ir.IntType(SIMD_WIDTH)), ir.IntType(64)))

    return types.uint64(floats, limit), build


def _reduction(name: str) -> Any:
    def reduce(_: Any, simd: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector = values[0].type
            function = cgutils.get_or_insert_function(
                builder.module,
                ir.FunctionType(vector.element, [vector]),
                f"llvm.vector.reduce.{name}.v{SIMD_WIDTH}{vector.element}",
            )
            return context.cast(builder, builder.call(function, values), simd.dtype, types.int64)

        return types.int64(simd), build

    return intrinsic(reduce)


largest = _reduction("smax")
any_bits = _reduction("or")
total_of = _reduction("add")
lowest_byte, highest_byte = _reduction("umin"), _reduction("umax")


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Begin to bring an item into the cache."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return types.none(array, offset), build
