"""Teaches Numba arithmetic, comparisons, indexing and record fields on `Lanes`."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    type_callable,
)

from sim.jit.lane_type import (
    COUNT,
    Lanes,
    common_type,
    has_lanes,
    in_each_lane,
    narrow,
    packed,
    wide,
)

FLOATS, INTEGERS, FLAGS = Lanes(types.float64), Lanes(types.int64), Lanes(types.boolean)
_SINGLE = (types.Number, types.Boolean)
_PAIRS = [(Lanes, Lanes), *((Lanes, one) for one in _SINGLE), *((one, Lanes) for one in _SINGLE)]

# The operator, its form in place, and LLVM's instructions for floats and for integers. Integers
# divide towards zero, so they must not be negative.
_ARITHMETIC = [
    (operator.add, operator.iadd, "fadd", "add"),
    (operator.sub, operator.isub, "fsub", "sub"),
    (operator.mul, operator.imul, "fmul", "mul"),
    (operator.truediv, operator.itruediv, "fdiv", None),
    (operator.floordiv, operator.ifloordiv, None, "sdiv"),
    (operator.mod, operator.imod, None, "srem"),
    (operator.and_, operator.iand, None, "and_"),
    (operator.or_, operator.ior, None, "or_"),
    (operator.xor, operator.ixor, None, "xor"),
]
_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}


def call_in_each_lane(
    context: Any, builder: Any, function: Any, signature: Any, values: Any
) -> Any:
    """`function` is Numba's type of a function of single values."""
    single = context.typing_context.resolve_function_type(
        function, tuple(map(narrow, signature.args)), {}
    )
    code = context.get_function(function, single)

    def call(lane: Sequence[Any]) -> Any:
        given = zip(lane, map(narrow, signature.args), single.args, strict=True)
        return code(builder, [context.cast(builder, *each) for each in given])

    if not has_lanes(signature.return_type):
        return call(values)
    results = in_each_lane(context, builder, call, signature.args, values)
    return packed(context, builder, signature.return_type, results)


def _define(
    function: Any,
    count: int,
    operands: Callable[[Lanes], Lanes | None],
    generate: Callable[..., Any],
    result: Lanes | None = None,
) -> None:
    """`operands` chooses the type that the arguments are all converted to. The result has that type
    too, unless another is given. `generate` takes the builder and the converted values."""

    def type_of(*kinds: Any) -> Lanes | None:
        chosen = (shared := common_type(*kinds)) and operands(shared)
        return chosen and (result or chosen)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shared = common_type(*signature.args)
        assert shared is not None
        given = zip(values, signature.args, strict=True)
        return generate(
            builder, *(context.cast(builder, *each, operands(shared)) for each in given)
        )

    _register(function, count, type_of, lower)


def _register(function: Any, count: int, type_of: Callable[..., Any], lower: Any) -> None:
    typers = (lambda a: type_of(a), lambda a, b: type_of(a, b))  # Numba reads their signatures
    type_callable(function)(lambda _context: typers[count - 1])
    for kinds in _PAIRS if count == 2 else [(Lanes,)]:
        lower_builtin(function, *kinds)(lower)


def _is_float(value: Any) -> bool:
    return isinstance(value.type.element, ir.DoubleType)


def compare(builder: Any, sign: str, a: Any, b: Any) -> Any:
    if not _is_float(a):
        return builder.icmp_signed(sign, a, b)
    return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, a, b)


def _define_arithmetic(plain: Any, in_place: Any, floats: str | None, integers: str | None) -> None:
    def operands(shared: Lanes) -> Lanes | None:
        if shared == FLOATS or not integers:
            return FLOATS if floats else None
        return INTEGERS if floats else shared

    def generate(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, str(floats if _is_float(a) else integers))(a, b)

    for function in (plain, in_place):
        _define(function, 2, operands, generate)


def _define_comparison(sign: str, name: str) -> None:
    def generate(builder: Any, a: Any, b: Any) -> Any:
        return compare(builder, sign, a, b)

    _define(getattr(operator, name), 2, lambda shared: shared, generate, FLAGS)


def _define_extreme(function: Any, sign: str) -> None:
    def generate(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(compare(builder, sign, b, a), b, a)

    _define(function, 2, lambda shared: shared, generate)


def _define_intrinsic(function: Any, count: int, name: str) -> None:
    def generate(builder: Any, *values: Any) -> Any:
        prototype = ir.FunctionType(values[0].type, [value.type for value in values])
        code = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.{name}.v{COUNT}f64")
        return builder.call(code, values)

    _define(function, count, lambda _: FLOATS, generate)


def _define_library_call(function: Any, count: int) -> None:
    """The C library takes one number at a time."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = context.typing_context.resolve_value_type(function)
        return call_in_each_lane(context, builder, callee, signature, values)

    _register(function, count, lambda *kinds: common_type(*kinds) and FLOATS, lower)


for _each in _ARITHMETIC:
    _define_arithmetic(*_each)
for _pair in _COMPARISONS.items():
    _define_comparison(*_pair)
_define_extreme(min, "<")
_define_extreme(max, ">")
_define_intrinsic(abs, 1, "fabs")
_define_intrinsic(math.sqrt, 1, "sqrt")
_define_intrinsic(math.copysign, 2, "copysign")
for _function in (math.exp, math.sin, math.cos, math.asin):
    _define_library_call(_function, 1)
_define_library_call(math.hypot, 2)
_define_library_call(operator.pow, 2)
_define(operator.neg, 1, lambda _: FLOATS, lambda builder, a: builder.fneg(a))
_define(
    operator.not_,
    1,
    lambda shared: shared,
    lambda builder, a: compare(builder, "==", a, a.type(None)),
    FLAGS,
)


@lower_builtin(operator.pow, Lanes, types.IntegerLiteral)  # type: ignore[untyped-decorator]
def _whole_power(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """By repeated squaring, as Numba does it for one number."""
    power = signature.args[1].literal_value
    if power < 1:
        raise NotImplementedError  # Numba then takes the general power
    square, product = context.cast(builder, values[0], signature.args[0], FLOATS), None
    for bit in reversed(f"{power:b}"):
        if bit == "1":
            product = square if product is None else builder.fmul(product, square)
        square = builder.fmul(square, square)
    return product


@type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_of_item(_context: Any) -> Callable[..., Any]:
    def typer(array: Any, index: Any) -> Any:
        is_list = isinstance(array, types.Array) and array.ndim == 1
        return wide(array.dtype) if is_list and index == INTEGERS else None

    return typer


@lower_builtin(operator.getitem, types.Array, Lanes)  # type: ignore[untyped-decorator]
def _item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    callee = context.typing_context.resolve_value_type(operator.getitem)
    return call_in_each_lane(context, builder, callee, signature, values)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Lanes

    def generic_resolve(self, records: Lanes, name: str) -> Any:
        if isinstance(records.item, types.Record) and name in records.item.fields:
            return wide(records.item.typeof(name))
        return None


@lower_getattr_generic(Lanes)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, records: Lanes, value: Any, name: str) -> Any:
    load = context.get_getattr(records.item, name)
    fields = in_each_lane(
        context,
        builder,
        lambda lane: load(context, builder, records.item, lane[0], name),
        [records],
        [value],
    )
    return packed(context, builder, wide(records.item.typeof(name)), fields)


@lower_setattr_generic(Lanes)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    store = context.get_setattr(name, types.none(*map(narrow, signature.args)))
    in_each_lane(context, builder, lambda lane: store(builder, lane), signature.args, values)
