"""Every use of Numba's and LLVM's private parts. Only the versions in `TESTED` get them; under any
other the kernels still work, but compile more slowly and are not kept on disk.

Nothing here changes how a user's own functions compile. The few settings that belong to the whole
process are changed only under Numba's compiler lock, and put back before it is released.
"""

import functools
import gc
import inspect
import itertools
import operator
import pickle
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite
import numba

from sim.jit.cache import FunctionCache
from sim.jit.lane_type import Lanes

TESTED = ("0.62", "0.68")  # pyproject.toml allows only these
IS_TESTED = ".".join(numba.__version__.split(".")[:2]) in TESTED

_COMPILER = f"numba {numba.__version__}, llvmlite {llvmlite.__version__}"
_MOST_UNROLLED, _LLVM_UNROLLED = 100, 300  # instructions that a loop may be written out into
_OBJECTS_A_COLLECTION = 100_000
_ARITHMETIC = (
    *(operator.add, operator.sub, operator.mul, operator.truediv, operator.pow, operator.neg),
    *(operator.iadd, operator.isub, operator.imul, operator.floordiv, operator.mod),
    *(operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne),
)
# Numba's passes for what no kernel has: `with`, `raise`, `literally`, and inner functions.
_UNUSED_PASSES = {
    *("WithLifting", "RewriteDynamicRaises", "FindLiterallyCalls", "LiteralUnroll"),
    *("LiteralPropagationSubPipelinePass", "InlineInlinables"),
    *("MakeFunctionToJitFunction", "InlineClosureLikes", "AnnotateTypes", "DumpParforDiagnostics"),
}
_NUMBERS = (numba.types.Number, Lanes)

# Options for `numba.njit`: of a kernel that is only linked into its callers, and of a whole step.
LINKED_OPTIONS: dict[str, Any] = {}
STEP_OPTIONS: dict[str, Any] = {}
# Without Numba's runtime a kernel cannot allocate, and passing an array costs no atomic count.
NO_RUNTIME = {"_nrt": False} if IS_TESTED else {}

if not IS_TESTED:
    warnings.warn(
        f"Vehicle Workbench is tested with Numba {' and '.join(TESTED)}, not {numba.__version__}, "
        "so it will compile again at every start",
        stacklevel=2,
    )
else:
    import llvmlite.binding as llvm
    from llvmlite import ir
    from numba.core import errors, serialize
    from numba.core.ccallback import CFunc
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler, CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    def _simplify(module: Any, codegen: Any, inline: bool) -> None:
        """Only what makes Numba's wordy code short, which takes a tenth of a full optimisation."""
        passes = llvm.create_new_module_pass_manager()
        if inline:
            passes.add_always_inliner_pass()
            passes.add_global_dead_code_eliminate_pass()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, codegen._pass_builder())

    class _UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
        def add_ir_module(self, module: Any) -> None:
            """A kernel that is not inlined is cold, so that its callers keep their registers."""
            for each in module.functions:
                is_kernel = each.blocks and each.name.startswith("_ZN")
                if is_kernel and "alwaysinline" not in each.attributes:
                    each.attributes.update(("cold", "noinline"))
            super().add_ir_module(module)

        def _optimize_functions(self, module: Any) -> None:
            module.data_layout = self._codegen._data_layout
            _simplify(module, self._codegen, inline=False)

        def _optimize_final_module(self) -> None:
            """Left to the entry point."""

        def _finalize_final_module(self) -> None:
            self._finalize_dynamic_globals()
            self._finalized = True

    class _LinkedCompiler(Compiler):  # type: ignore[misc]
        """Numba optimises every function together with all that it calls, and makes machine code
        of it. For a kernel that is only linked into its callers, that work would be done again at
        each level of calls, and thrown away at all but the last."""

        _results: dict[tuple[Any, ...], Any] = {}  # or each sort of caller would compile it again

        def define_pipelines(self) -> Any:
            (pipeline,) = super().define_pipelines()
            pipeline.passes = [p for p in pipeline.passes if p[0].__name__ not in _UNUSED_PASSES]
            pipeline.finalize()
            return [pipeline]

        def compile_extra(self, function: Any) -> Any:
            state = self.state
            key = function, tuple(state.args)
            if key not in self._results:
                codegen = state.targetctx.codegen()
                state.library = _UnoptimisedLibrary(codegen, function.__qualname__)
                state.flags.no_compile = True
                # Numba wants a built-in function here, but only as a key. Any new one will do.
                made = super().compile_extra(function)._replace(entry_point=object().__sizeof__)
                state.targetctx.insert_user_function(made.entry_point, made.fndesc, [made.library])
                self._results[key] = made._replace(metadata=None)  # it may be filled in only once
            return self._results[key]

    class _CompactLibrary(JITCodeLibrary):  # type: ignore[misc]
        def _optimize_final_module(self) -> None:
            # Unlike --unroll-threshold, this option leaves no trace once it has its default again.
            llvm.set_option("", f"--unroll-threshold-aggressive={_MOST_UNROLLED}")
            try:
                # Numba would optimise twice, to prune reference counts, of which a step has none.
                _simplify(self._final_module, self._codegen, inline=True)
                passes, builder = self._codegen._module_pass_manager()
                passes.run(self._final_module, builder)
            finally:
                llvm.set_option("", f"--unroll-threshold-aggressive={_LLVM_UNROLLED}")

    class _StepCompiler(Compiler):  # type: ignore[misc]
        """Leaves all but the shortest loops as loops."""

        def compile_extra(self, function: Any) -> Any:
            codegen = self.state.targetctx.codegen()
            self.state.library = _CompactLibrary(codegen, function.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    LINKED_OPTIONS["pipeline_class"], STEP_OPTIONS["pipeline_class"] = (
        _LinkedCompiler,
        _StepCompiler,
    )

# Of an overload that stands for a few instructions.
INLINED_OPTIONS = {**NO_RUNTIME, **LINKED_OPTIONS, "forceinline": True}


class _PlainText:
    """A colour scheme for Numba's messages that leaves them as they are."""

    def __getattr__(self, _style: str) -> Callable[[str], str]:
        return str


@contextmanager
def _cheap_messages() -> Iterator[None]:
    """For each overload that it tries and rejects, Numba colours a message that spells out the
    whole layout of every record. That would be a tenth of a compilation."""
    with global_compiler_lock:
        record, colours = numba.types.Record, errors._termcolor_inst
        spell = record.__repr__
        record.__repr__, errors._termcolor_inst = functools.cache(spell), _PlainText()
        try:
            yield
        finally:
            record.__repr__, errors._termcolor_inst = spell, colours


@contextmanager
def _rare_collection() -> Iterator[None]:
    """The compiler makes millions of objects that live on, and searching them for garbage at the
    usual rate would be a fifteenth of a compilation."""
    with global_compiler_lock:
        thresholds = gc.get_threshold()
        gc.set_threshold(_OBJECTS_A_COLLECTION if thresholds[0] else 0, *thresholds[1:])
        try:
            yield
        finally:
            gc.set_threshold(*thresholds)


@contextmanager
def _remembered_arithmetic() -> Iterator[None]:
    """For each a + b, Numba would try every rule for arrays before it found the one for numbers."""
    with global_compiler_lock:
        context, known = cpu_target.typing_context, dict[Any, Any]()
        resolve = context.resolve_function_type

        def remembered(function: Any, arguments: Any, keywords: Any) -> Any:
            plain = getattr(function, "typing_key", None) in _ARITHMETIC and not keywords
            if not (plain and all(isinstance(each, _NUMBERS) for each in arguments)):
                return resolve(function, arguments, keywords)
            if (key := (function, tuple(arguments))) not in known:
                known[key] = resolve(function, arguments, keywords)
            return known[key]

        context.resolve_function_type = remembered
        try:
            yield
        finally:
            vars(context).pop("resolve_function_type", None)


def _cache_of(function: Callable[..., Any]) -> FunctionCache:
    processor = cpu_target.target_context.codegen().magic_tuple()
    return FunctionCache(function.__module__, function.__name__, _COMPILER, processor)


class _DispatcherCache:
    """Stands in for Numba's own cache, which checks nothing that it loads, misses an edit to a
    callee in another file, and does not read a folder that it cannot write."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Refreshing the whole context would import all that compiling needs, SciPy's BLAS too.
        rtsys.initialize(context)
        code = _cache_of(self._function).load(str(signature))
        return None if code is None else CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses that hold only in this process
            parts = result._replace(type_annotation="")._reduce()  # a listing that nothing reads
            _cache_of(self._function).save(str(signature), serialize.dumps(parts))


def keep_on_disk(dispatcher: Any) -> None:
    if IS_TESTED:
        dispatcher._cache = _DispatcherCache(dispatcher.py_func)


def is_on_disk(function: Callable[..., Any]) -> bool:
    return IS_TESTED and _cache_of(function).is_filled()


def compile_for(dispatcher: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """The machine code for these arguments' types. It does not check the types again."""
    types = tuple(map(numba.typeof, arguments))
    if not IS_TESTED:
        return dispatcher.compile(types)
    with _cheap_messages(), _rare_collection(), _remembered_arithmetic():
        return dispatcher.compile(types)


def compile_callback(function: Callable[..., Any], signature: Any, options: dict[str, Any]) -> Any:
    if not IS_TESTED:
        return numba.cfunc(signature, **options)(function)
    callback = CFunc(function, (signature.args, signature.return_type), {}, options)
    callback._cache = _DispatcherCache(function)
    with _cheap_messages():
        callback.compile()
    return callback


def export_cache(module: str) -> FunctionCache:
    """For what is made of a module's code, which is then cleared out along with that code."""
    return FunctionCache(module, "exported", _COMPILER, None)


def module_taking_arrays(
    entry_point: Callable[..., Any], arguments: tuple[Any, ...], name: str
) -> Any:
    """The entry point's optimised LLVM module, with a C function `name` that lays out Numba's
    arguments from a list of each array's address, length and width."""
    dispatcher = inspect.getclosurevars(entry_point).nonlocals["dispatcher"]
    compile_for(dispatcher, arguments)
    types, context = tuple(map(numba.typeof, arguments)), cpu_target.target_context
    result, word = dispatcher.overloads[types], ir.IntType(64)
    with global_compiler_lock:
        source = context.create_module(name)
        caller = ir.Function(source, ir.FunctionType(ir.IntType(32), [word.as_pointer()]), name)
        builder = ir.IRBuilder(caller.append_basic_block())
        words = (builder.load(builder.gep(caller.args[0], [word(i)])) for i in itertools.count())
        values = [_laid_out(context, builder, each, words) for each in types]
        callee = context.declare_function(source, result.fndesc)
        status, _ = context.call_conv.call_function(
            builder, callee, result.fndesc.restype, types, values
        )
        builder.ret(builder.zext(status.is_error, ir.IntType(32)))
        module = llvm.parse_assembly(str(source))
        module.link_in(result.library._get_module_for_linking(), preserve=True)
    return module


def _laid_out(context: Any, builder: Any, numba_type: Any, words: Iterator[Any]) -> Any:
    if isinstance(numba_type, numba.types.BaseTuple):
        members = [_laid_out(context, builder, each, words) for each in numba_type.types]
        return context.make_tuple(builder, numba_type, members)
    address, length, width = next(words), next(words), next(words)
    item = context.get_data_type(getattr(numba_type, "dtype", numba_type))
    data = builder.inttoptr(address, item.as_pointer())
    if not isinstance(numba_type, numba.types.Array):
        return context.unpack_value(builder, numba_type, data)
    if numba_type.ndim > 2 or numba_type.layout == "F":
        raise TypeError(f"only lists and tables stored row by row can be exported: {numba_type}")
    size = length.type(context.get_abi_sizeof(item))
    shape, strides = [length, width], [builder.mul(width, size), size]
    layout = {"shape": shape[: numba_type.ndim], "strides": strides[-numba_type.ndim :]}
    array = context.make_array(numba_type)(context, builder)
    context.populate_array(array, data=data, itemsize=size, meminfo=None, **layout)
    return array._getvalue()
