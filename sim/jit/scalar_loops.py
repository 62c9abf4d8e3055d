"""Keeps the compiler from running a loop's turns side by side in vector registers."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from sim.jit.numba_private import INLINED_OPTIONS


def keep_loop_scalar() -> None:
    """Call it in a loop over records. Vectorised, such a loop gathers and scatters each field,
    which takes several times as long. The call itself becomes no instruction."""


@intrinsic  # type: ignore[untyped-decorator]
def _compiler_fence(_context: Any) -> Any:
    def generate(target: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        builder.fence("acquire", "singlethread")
        return target.get_dummy_value()

    return types.none(), generate


@overload(keep_loop_scalar, jit_options=INLINED_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _compiled() -> Callable[[], None]:
    return lambda: _compiler_fence()
