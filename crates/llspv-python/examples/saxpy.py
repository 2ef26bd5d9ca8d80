"""Builds a kernel with llvmlite, compiles it with llspv, and launches it with PyOpenCL."""

import llspv
import numpy
import pyopencl
from llvmlite import ir


def build_saxpy() -> str:
    """Returns the IR of a kernel that computes `y[i] = a * x[i] + y[i]`."""
    module = ir.Module()
    module.triple = "spir64"
    real, index = ir.FloatType(), ir.IntType(64)
    array = ir.PointerType(real, addrspace=1)

    signature = ir.FunctionType(index, [ir.IntType(32)])
    get_global_id = ir.Function(module, signature, "_Z13get_global_idj")
    get_global_id.calling_convention = "spir_func"

    signature = ir.FunctionType(ir.VoidType(), [real, array, array])
    kernel = ir.Function(module, signature, "saxpy")
    kernel.calling_convention = "spir_kernel"
    a, x, y = kernel.args
    builder = ir.IRBuilder(kernel.append_basic_block())
    i = builder.call(get_global_id, [ir.IntType(32)(0)])
    x, y = builder.gep(x, [i]), builder.gep(y, [i])
    builder.store(builder.fadd(builder.fmul(a, builder.load(x)), builder.load(y)), y)
    builder.ret_void()
    return str(module)


def main() -> None:
    spirv = bytes(llspv.compile(build_saxpy()))

    context = pyopencl.create_some_context(interactive=False)
    queue = pyopencl.CommandQueue(context)
    kernel = pyopencl.Program(context, spirv).build().saxpy
    x = numpy.array([1, 2, 3, 4], numpy.float32)
    y = numpy.array([10, 20, 30, 40], numpy.float32)
    flags = pyopencl.mem_flags.COPY_HOST_PTR
    xs, ys = (pyopencl.Buffer(context, flags, hostbuf=it) for it in (x, y))
    kernel(queue, y.shape, None, numpy.float32(2), xs, ys)
    pyopencl.enqueue_copy(queue, y, ys)
    print(context.devices[0].name.strip(), "computed", y.tolist())


if __name__ == "__main__":
    main()
