"""Shorter ways through numba's compiler, for our own kernels.

Left to itself, numba makes machine code of every function, and optimises each again, twice, within every function
that calls it. Here a piece of a kernel stays LLVM code, and is optimised once, in the kernel that it is built into.
"""

from typing import Any

from numba.core import codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager

from gridvision.jit.builtins import DirectBuiltins
from gridvision.jit.inference import remembering
from gridvision.jit.lowering import KernelLowering

# They serve what our kernels do not use: `with`, closures, `isinstance`, array expressions, and numba's own inlining
# and unrolling. Its lowering gives way to ours.
_NEEDLESS = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.DumpParforDiagnostics,
)


class _KernelLibrary(codegen.JITCodeLibrary):
    """One pass of optimisation. numba's others are there to prune reference counts, and kernels keep none."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)


class _PieceLibrary(_KernelLibrary):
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
        pipeline.add_pass_after(KernelLowering, typed_passes.NativeLowering)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]


class PieceCompiler(KernelCompiler):
    library = _PieceLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        # Callers find a piece's code by its entry point, which is never called, but must be a built-in method.
        built = super().compile_extra(function)._replace(entry_point=object().__sizeof__)
        self.state.targetctx.insert_user_function(built.entry_point, built.fndesc, [built.library])
        return built
