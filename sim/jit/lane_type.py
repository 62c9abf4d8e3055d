"""Numba's type for four values that are worked on together, and how single values enter it.

Four numbers are one LLVM vector, and four records are four addresses. A tuple stays a tuple, whose
members hold the lanes.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

COUNT = 4
_WIDENING = (types.boolean, types.int64, types.float64)
_ELEMENTS = dict(zip(_WIDENING, (ir.IntType(1), ir.IntType(64), ir.DoubleType()), strict=True))
_LANE = ir.IntType(32)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Lanes({item})")

    @property
    def key(self) -> Any:
        return self.item

    @property
    def mangling_args(self) -> tuple[str, list[Any]]:
        return "Lanes", [self.item]

    def unify(self, _context: Any, other: Any) -> Any:
        return common_type(self, other)

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if common_type(self, other) == self else None


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        if lanes.item in _ELEMENTS:
            layout = ir.VectorType(_ELEMENTS[lanes.item], COUNT)
        else:
            layout = ir.ArrayType(manager.lookup(lanes.item).get_value_type(), COUNT)
        super().__init__(manager, lanes, layout)


def _number_in(kind: Any) -> Any:
    item = kind.item if isinstance(kind, Lanes) else types.unliteral(kind)
    return item if item in _ELEMENTS else None


def common_type(*kinds: Any) -> Lanes | None:
    """The lanes that hold any of these. None unless all are numbers, and one is in lanes."""
    numbers = [_number_in(kind) for kind in kinds]
    if None in numbers or not any(isinstance(kind, Lanes) for kind in kinds):
        return None
    return Lanes(max(numbers, key=_WIDENING.index))


def _tuple_like(model: Any, members: Sequence[Any]) -> Any:
    return types.BaseTuple.from_types(members, getattr(model, "instance_class", None))


def has_lanes(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(has_lanes, kind))
    return isinstance(kind, Lanes)


def wide(kind: Any) -> Any:
    """The type that holds four of these."""
    if isinstance(kind, types.BaseTuple):
        return _tuple_like(kind, [wide(member) for member in kind])
    return kind if isinstance(kind, Lanes) else Lanes(types.unliteral(kind))


def narrow(kind: Any) -> Any:
    """The type of one lane."""
    if isinstance(kind, types.BaseTuple) and has_lanes(kind):
        return _tuple_like(kind, [narrow(member) for member in kind])
    return kind.item if isinstance(kind, Lanes) else kind


def lane_of(context: Any, builder: Any, kind: Any, value: Any, lane: int) -> Any:
    """A value without lanes is the same in each."""
    if not has_lanes(kind):
        return value
    if isinstance(kind, types.BaseTuple):
        members = [
            lane_of(context, builder, member, builder.extract_value(value, i), lane)
            for i, member in enumerate(kind)
        ]
        return context.make_tuple(builder, narrow(kind), members)
    if kind.item in _ELEMENTS:
        return builder.extract_element(value, _LANE(lane))
    return builder.extract_value(value, lane)


def packed(context: Any, builder: Any, kind: Any, values: Sequence[Any]) -> Any:
    """Four single values as one of the wide type `kind`."""
    if isinstance(kind, types.BaseTuple):
        members = [
            packed(context, builder, member, [builder.extract_value(each, i) for each in values])
            for i, member in enumerate(kind)
        ]
        return context.make_tuple(builder, kind, members)
    whole = context.get_value_type(kind)(ir.Undefined)
    for lane, value in enumerate(values):
        if kind.item in _ELEMENTS:
            whole = builder.insert_element(whole, value, _LANE(lane))
        else:
            whole = builder.insert_value(whole, value, lane)
    return whole


def in_each_lane(
    context: Any,
    builder: Any,
    work: Callable[..., Any],
    kinds: Sequence[Any],
    values: Sequence[Any],
) -> list[Any]:
    """What `work` makes of each lane's own values."""
    pairs = list(zip(kinds, values, strict=True))
    return [
        work([lane_of(context, builder, kind, value, lane) for kind, value in pairs])
        for lane in range(COUNT)
    ]


def converted(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """Like Numba's cast, which named tuples do not have."""
    if kind == wanted or not isinstance(wanted, types.BaseTuple):
        return context.cast(builder, value, kind, wanted)
    members = [
        converted(context, builder, builder.extract_value(value, i), *pair)
        for i, pair in enumerate(zip(kind, wanted, strict=True))
    ]
    return context.make_tuple(builder, wanted, members)


@lower_cast(types.Boolean, Lanes)  # type: ignore[untyped-decorator]
@lower_cast(types.Number, Lanes)  # type: ignore[untyped-decorator]
def _repeated(context: Any, builder: Any, kind: Any, lanes: Lanes, value: Any) -> Any:
    single = context.cast(builder, value, kind, lanes.item)
    empty = context.get_value_type(lanes)(ir.Undefined)
    first = builder.insert_element(empty, single, _LANE(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_LANE, COUNT)([0] * COUNT))


@lower_cast(Lanes, Lanes)  # type: ignore[untyped-decorator]
def _widened(context: Any, builder: Any, kind: Lanes, wanted: Lanes, value: Any) -> Any:
    layout = context.get_value_type(wanted)
    if wanted.item == types.int64:
        return builder.zext(value, layout)
    return (builder.uitofp if kind.item == types.boolean else builder.sitofp)(value, layout)
