"""Asks the processor for memory ahead of its use. It changes no result, and cannot fault."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from sim.jit.numba_private import INLINED_OPTIONS

_TO_READ, _INTO_LEVEL_2, _OF_DATA = 0, 2, 1  # the arguments of llvm.prefetch


def prefetch(table: Any, row: int, column: int) -> None:
    """The cache line that holds this item of a table. Uncompiled, it does nothing."""


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_context: Any, table: Any, row: Any, column: Any) -> Any:
    def generate(target: Any, builder: Any, _signature: Any, values: Any) -> Any:
        array = target.make_array(table)(target, builder, values[0])
        item = cgutils.get_item_pointer(target, builder, table, array, values[1:])
        hints = [ir.IntType(32)(each) for each in (_TO_READ, _INTO_LEVEL_2, _OF_DATA)]
        arguments = [builder.bitcast(item, cgutils.voidptr_t), *hints]
        prototype = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        builder.call(function, arguments)
        return target.get_dummy_value()

    return types.none(table, types.intp, types.intp), generate


@overload(prefetch, jit_options=INLINED_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compiled_prefetch(table: Any, row: Any, column: Any) -> Callable[..., None]:
    return lambda table, row, column: _prefetch(table, row, column)
