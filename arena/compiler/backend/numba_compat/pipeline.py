"""The compiler pipelines, which optimise a kernel once instead of function by function."""

import re
from types import FunctionType

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering, NopythonRewrites

from ..block_pool import (
    ALLOCATE_ARRAY_SYMBOL,
    ALLOCATE_SYMBOL,
    ALLOCATOR,
    ARRAY_ALLOCATOR,
    REFERENCE_COUNTING,
)

UNRESOLVED_SYMBOL_PREFIX = ".numba.unresolved$"
_NUMBA_ARRAY_ALLOCATOR = "NRT_MemInfo_alloc_aligned"
_CALLEE_PATTERN = re.compile(r'\bcall [^@\n]*@"?([^"(]+)')
MAX_INLINED_LINES = 4000
"""A function with more LLVM IR is not forced inline: compilation time would grow with its call sites."""
MAX_VECTORIZED_LINES = 6000
"""A larger kernel that allocates arrays is not vectorized: each NumPy expression would add thousands more."""


class DeferredCompiler(Compiler):
    """The pipeline for a function that only compiled code calls. It stops at LLVM IR.

    The whole kernel is then optimised once. By default Numba optimises each function and generates its
    machine code, and repeats both steps for each caller.
    """

    def compile_extra(self, function: FunctionType) -> CompileResult:
        self.state.library = _DeferredLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def create_compiler_class(
    lower_class: type[Lower], fuses_array_operations: bool = True
) -> type[DeferredCompiler]:
    """Create a `DeferredCompiler` that translates Numba's IR to LLVM's with `lower_class`.

    A fused array expression computes its intermediate values in 64 bits, whatever their dtype.
    """

    @register_pass(mutates_CFG=True, analysis_only=False)
    class CustomLowering(NativeLowering):
        _name = lower_class.__name__
        lowering_class = lower_class

    class CustomCompiler(DeferredCompiler):
        def define_pipelines(self) -> list[PassManager]:
            [pipeline] = super().define_pipelines()
            pipeline.passes = [
                (CustomLowering if pass_class is NativeLowering else pass_class, description)
                for pass_class, description in pipeline.passes
                if fuses_array_operations or pass_class is not NopythonRewrites
            ]
            pipeline.finalize()
            return [pipeline]

    return CustomCompiler


_deferred_libraries: dict[str, _DeferredLibrary] = {}
"""The libraries that have no machine code yet, by the symbols that they export."""
_inlined_line_counts: dict[str, int] = {}
"""The size of each function that is forced inline, including the functions that are inlined into it."""


class _DeferredLibrary(JITCodeLibrary):
    """Generates machine code only for a call that Numba resolves at run time, as in mutual recursion."""

    def _optimize_functions(self, module: binding.ModuleRef) -> None:
        for function in _simplify_functions(self, module):
            assembly = str(function)
            callees = _CALLEE_PATTERN.findall(assembly)
            line_count = assembly.count("\n") + sum(_inlined_line_counts.get(name, 0) for name in callees)
            is_inlinable = function.name not in callees and "noinline" not in assembly.partition("{")[0]
            if is_inlinable and line_count <= MAX_INLINED_LINES:
                function.add_function_attribute("alwaysinline")
                _inlined_line_counts[function.name] = line_count

    def _optimize_final_module(self) -> None:
        _link_allocator(self)

    def _finalize_final_module(self) -> None:
        variables = {variable.name: variable for variable in self._final_module.global_variables}
        callees = [
            name.removeprefix(UNRESOLVED_SYMBOL_PREFIX)
            for name in variables
            if name.startswith(UNRESOLVED_SYMBOL_PREFIX)
        ]
        if callees:
            libraries = {_deferred_libraries[name] for name in callees if name in _deferred_libraries}
            for library in {self, *libraries}:
                library._generate_machine_code()
            return
        self._finalize_dynamic_globals()
        self._finalized = True
        _deferred_libraries.update(dict.fromkeys(self._list_exported_symbols(), self))
        # Numba next stores the function's Python environment in a global variable, which must exist.
        environments = [str(variable) for name, variable in variables.items() if "NumbaEnv" in name]
        self._codegen._add_module(binding.parse_assembly("\n".join(environments)))

    def _list_exported_symbols(self) -> list[str]:
        functions = self.get_defined_functions()
        return [function.name for function in functions if function.linkage == binding.Linkage.external]

    def _generate_machine_code(self) -> None:
        for symbol in self._list_exported_symbols():
            _deferred_libraries.pop(symbol, None)
        super()._finalize_final_module()


class KernelCompiler(Compiler):
    """The pipeline for an entry point, into which all the functions of a kernel are linked."""

    def compile_extra(self, function: FunctionType) -> CompileResult:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _KernelLibrary(JITCodeLibrary):
    """Inlines the reference counting of `block_pool`, after Numba has removed the redundant operations."""

    def _optimize_functions(self, module: binding.ModuleRef) -> None:
        _simplify_functions(self, module)

    def _optimize_final_module(self) -> None:
        module = self._final_module
        assembly = str(module)
        allocates_arrays = f"@{_NUMBA_ARRAY_ALLOCATOR}(" in assembly
        vectorize = not allocates_arrays or assembly.count("\n") <= MAX_VECTORIZED_LINES
        if allocates_arrays:
            module.get_function(_NUMBA_ARRAY_ALLOCATOR).name = ALLOCATE_ARRAY_SYMBOL
            _link_assembly(self, ARRAY_ALLOCATOR)
        uses_pool = _link_allocator(self)
        _prune_reference_counts(self, speed_level=int(uses_pool))
        if uses_pool:
            _link_assembly(self, REFERENCE_COUNTING)
            for name in ("NRT_incref", "NRT_decref"):
                function = module.get_function(name)
                function.name, function.linkage = f"arena_{name}", "internal"
        manager, pass_builder = self._codegen._module_pass_manager(loop_vectorize=vectorize)
        manager.run(module, pass_builder)


def _prune_reference_counts(library: JITCodeLibrary, speed_level: int) -> None:
    """Run Numba's first module passes without unrolling, which would spoil the later vectorization."""
    options = binding.create_pipeline_tuning_options(speed_level)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    pass_builder = binding.create_pass_builder(library._codegen._tm, options)
    manager = pass_builder.getModulePassManager()
    manager.add_loop_rotate_pass()
    manager.add_instruction_combine_pass()
    manager.add_jump_threading_pass()
    manager.add_refprune_pass()
    manager.run(library._final_module, pass_builder)


def _simplify_functions(library: JITCodeLibrary, module: binding.ModuleRef) -> list[binding.ValueRef]:
    """Run the function passes on the definitions, and return them. Numba runs them on declarations too."""
    module.data_layout = library._codegen._data_layout
    definitions = [function for function in module.functions if not function.is_declaration]
    for function in definitions:
        manager, pass_builder = library._codegen._function_pass_manager()
        manager.run(function, pass_builder)
    return definitions


def _link_assembly(library: JITCodeLibrary, assembly: str) -> None:
    module = binding.parse_assembly(assembly)
    module.triple, module.data_layout = library._final_module.triple, library._final_module.data_layout
    library._final_module.link_in(module)


def _link_allocator(library: JITCodeLibrary) -> bool:
    """Define the allocator of `block_pool` if `library` calls it, and return whether it does."""
    try:
        allocator = library._final_module.get_function(ALLOCATE_SYMBOL)
    except NameError:
        return False
    if allocator.is_declaration:
        _link_assembly(library, ALLOCATOR)
    return True
