"""Runs four turns of a loop at once, each in one lane of the processor's vector registers.

    for wheel in four_lanes():
        prepare_tread(model, car, wheel)

In Python this is `range(4)`. Compiled, the body runs once, and `wheel` holds all four indices. So
does whatever is worked out from it or looked up by it, and one kernel serves both one wheel and
four. No turn may read what another writes.

The lanes cannot take different branches, and an `if` on them does not compile. Choose with `where`,
skip work that no lane needs with `if anywhere(...)`, and join conditions with `&` and `|`. What
cannot be written so is called through `lane_by_lane`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from sim.jit.lane_operations import FLAGS, FLOATS, INTEGERS, call_in_each_lane, compare
from sim.jit.lane_type import COUNT, Lanes, converted, has_lanes, lane_of, narrow, wide

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")


def four_lanes() -> range:
    return range(COUNT)


def where(condition: int, chosen: Value, otherwise: Value) -> Value:
    """Both are worked out first. They are numbers, or tuples of the same class."""
    return chosen if condition else otherwise


def anywhere(condition: int) -> bool:
    return bool(condition)


def summed(value: float) -> float:
    """Over the lanes, for adding to a total that they share. The first two and the last two are
    added first, so a mirrored run rounds alike."""
    return value


def in_lanes(value: Value, like: float) -> Value:
    """A tuple with each member in as many lanes as `like`. Two tuples that reach one variable, or
    that one kernel returns, must be alike in this."""
    return value


def lane_by_lane(function: Callable[[*Arguments], Value], arguments: tuple[*Arguments]) -> Value:
    """Call a kernel that takes single values, once for each lane."""
    return function(*arguments)


def _compiled(function: Any, typer: Callable[..., Any], count: int) -> Callable[[Any], Any]:
    """Decorates what generates the function's code. `typer` gives the type of its result."""
    type_callable(function)(typer)
    register: Callable[[Any], Any] = lower_builtin(function, *[types.Any] * count)
    return register


def _truth(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, Lanes):
        return context.is_true(builder, kind, value)
    return value if kind == FLAGS else compare(builder, "!=", value, value.type(None))


@_compiled(four_lanes, lambda _: lambda: types.UniTuple(INTEGERS, 1), 0)
def _indices(context: Any, builder: Any, signature: Any, _values: Any) -> Any:
    indices = context.get_value_type(INTEGERS)(list(range(COUNT)))
    return context.make_tuple(builder, signature.return_type, [indices])


def _type_of_choice(context: Any) -> Callable[..., Any]:
    def typer(condition: Any, chosen: Any, otherwise: Any) -> Any:
        kinds = [types.unliteral(each) for each in (chosen, otherwise)]
        if any(map(has_lanes, (condition, *kinds))):
            kinds = [wide(each) for each in kinds]
        return context.unify_types(*kinds)

    return typer


@_compiled(where, _type_of_choice, 3)
def _choice(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    result, condition = (
        signature.return_type,
        _truth(context, builder, signature.args[0], values[0]),
    )

    def choose(kind: Any, a: Any, b: Any) -> Any:
        if not isinstance(kind, types.BaseTuple):
            return builder.select(condition, a, b)
        members = [
            choose(member, builder.extract_value(a, i), builder.extract_value(b, i))
            for i, member in enumerate(kind)
        ]
        return context.make_tuple(builder, kind, members)

    both = [converted(context, builder, values[i], signature.args[i], result) for i in (1, 2)]
    return choose(result, *both)


@_compiled(anywhere, lambda _: lambda condition: types.boolean, 1)
def _any(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    truth = _truth(context, builder, signature.args[0], values[0])
    if not has_lanes(signature.args[0]):
        return truth
    bits = ir.IntType(COUNT)
    return builder.icmp_unsigned("!=", builder.bitcast(truth, bits), bits(0))


@_compiled(summed, lambda _: lambda value: narrow(value), 1)
def _sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if not has_lanes(signature.args[0]):
        return values[0]
    a, b, c, d = (lane_of(context, builder, FLOATS, values[0], lane) for lane in range(COUNT))
    return builder.fadd(builder.fadd(a, b), builder.fadd(c, d))


@_compiled(in_lanes, lambda _: lambda value, like: wide(value) if has_lanes(like) else value, 2)
def _in_lanes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return converted(context, builder, values[0], signature.args[0], signature.return_type)


def _type_of_call(context: Any) -> Callable[..., Any]:
    def typer(function: Any, arguments: Any) -> Any:
        result = context.resolve_function_type(function, tuple(narrow(arguments)), {}).return_type
        return wide(result) if has_lanes(arguments) else result

    return typer


@_compiled(lane_by_lane, _type_of_call, 2)
def _calls(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    function, kinds = signature.args
    arguments = [builder.extract_value(values[1], i) for i in range(len(kinds))]
    return call_in_each_lane(context, builder, function, signature.return_type(*kinds), arguments)
