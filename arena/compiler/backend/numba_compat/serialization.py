"""Compiled code as bytes, for the disk cache."""

import pickle

from llvmlite import binding
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from .accessors import CompiledFunction, initialize_runtime
from .pipeline import UNRESOLVED_SYMBOL_PREFIX


def find_caching_obstacle(function: CompiledFunction) -> str | None:
    """Return the reason that newly compiled code would crash in another process, if there is one."""
    library = function.result.library
    if library.has_dynamic_globals:
        return "it holds addresses of this process, such as those of large global arrays"
    with global_compiler_lock:
        names = [variable.name for variable in library._final_module.global_variables]
    if any(name.startswith(UNRESOLVED_SYMBOL_PREFIX) for name in names):
        return "it recurses through a second signature"
    return None


def serialize_function(function: CompiledFunction) -> bytes:
    """Pickle newly compiled code as Numba's own cache does, but without its bitcode.

    Parsing the bitcode takes half of a load. Numba needs it to inline a function into a caller, which a
    kernel never has, and to list the defined symbols, of which only the entry point is looked up.
    """
    with global_compiler_lock:
        (name, kind, (object_code, _)), *metadata = function.result._reduce()
        symbol = function.result.fndesc.llvm_cpython_wrapper_name
        bitcode = binding.parse_assembly(f'define void @"{symbol}"() {{ ret void }}').as_bitcode()
        return bytes(serialize.dumps(((name, kind, (object_code, bitcode)), *metadata)))


def deserialize_function(payload: bytes) -> CompiledFunction:
    """Link the output of `serialize_function`, which must be trusted, into this process."""
    with global_compiler_lock:
        initialize_runtime()
        result = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))
    return CompiledFunction(result.entry_point, result)
