"""The way through numba's compiler for `@kernel` and `@inline`. It gives the same code as the usual way, faster.

Left to itself, numba makes machine code of every function, and optimises each again, twice, within every function
that calls it. Here an inline function stays LLVM code, and is optimised once, in the kernel that it is built into.
"""

import inspect
from typing import Any

from numba.core import base, codegen, compiler, imputils, registry, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager

from gridvision.jit.fast_builtins import DirectBuiltins
from gridvision.jit.fast_lowering import FastLowering
from gridvision.jit.typing_cache import remembering

# These fuse expressions that make arrays, and place the ends of references. Unchecked code has neither.
_NEEDLESS = (typed_passes.NopythonRewrites, typed_passes.IRLegalization)
_WRAPPER = "_ZN7cpython"  # how the name of one begins


class Unchecked(registry.CPUDispatcher):
    """A function that is built without numba's runtime, and so counts no references."""

    def add_overload(self, built: Any) -> None:
        """A caller that does count them must take its own to any array that is returned, or it would be freed twice."""
        call = imputils.user_function(built.fndesc, [built.library])

        def borrow(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            result = call(context, builder, signature, values)
            return imputils.impl_ret_borrowed(context, builder, signature.return_type, result)

        vars(borrow).update(vars(call))
        ways = built.target_context._defns[built.entry_point] = base.OverloadSelector()
        ways.append(borrow, call.signature)
        super().add_overload(built)


class _KernelLibrary(codegen.JITCodeLibrary):
    """One pass of optimisation. numba's others are there to prune reference counts, and kernels keep none."""

    def add_ir_module(self, module: Any) -> None:
        """The loops of a game are short. Unrolling one whose length is not known would only add branches.

        The wrapper by which Python calls a kernel is long, and is not worth optimising.
        """
        hint = module.add_metadata([module.add_metadata(["llvm.loop.unroll.runtime.disable"])])
        hint.operands = hint, *hint.operands  # LLVM wants it to name itself
        for block in (block for function in module.functions for block in function.blocks):
            if block.terminator.opname == "br":
                block.terminator.set_metadata("llvm.loop", hint)
        for function in module.functions:
            if function.blocks and function.name.startswith(_WRAPPER):
                function.attributes.update(["noinline", "optnone"])
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)


class _InlineLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCompiler(compiler.CompilerBase):
    library: type = _KernelLibrary

    def define_pipelines(self) -> list[PassManager]:
        state = self.state
        state.typingctx = remembering(state.typingctx)
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.add_pass_after(DirectBuiltins, untyped_passes.IRProcessing)
        pipeline.add_pass_after(FastLowering, typed_passes.NativeLowering)
        has_closures = any(map(inspect.iscode, state.func_id.code.co_consts))
        needless = {*_NEEDLESS, typed_passes.NativeLowering, *[untyped_passes.InlineClosureLikes] * (not has_closures)}
        pipeline.passes = [each for each in pipeline.passes if each[0] not in needless]
        pipeline.finalize()
        return [pipeline]


class InlineCompiler(KernelCompiler):
    library = _InlineLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        # Callers find its code by its entry point, which is never called, but must be a built-in method.
        return super().compile_extra(function)._replace(entry_point=object().__sizeof__)
