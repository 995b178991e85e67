"""What Numba cannot say: a short row as one vector, where it starts, and a hint to the cache.

On a short row, a loop that the compiler vectorises spends most of its time on its set-up. And
the processor does not foresee a walk down a block of columns.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from coverleaf.kernel.threads import compiled

LINE = 64  # bytes in a line of the cache


def aligned(rows: int, width: int, dtype: np.dtype) -> np.ndarray:
    """A matrix of zeros that starts on a line of the cache, so that no vector straddles two."""
    size = rows * width * dtype.itemsize
    memory = np.zeros(size + LINE, np.uint8)
    first = -memory.ctypes.data % LINE
    return memory[first : first + size].view(dtype).reshape(rows, width)


def row_adder(width: int) -> Any:
    """`add(x, i, scale, y, j)` for compiled code: x[i] += scale * y[j].

    x and y must be C-contiguous matrices of one type with `width` columns.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        matrix = signature.args[0]
        number = context.get_value_type(matrix.dtype)
        vector, align = ir.VectorType(number, width), matrix.dtype.bitwidth // 8

        def row(array: Any, index: Any) -> Any:
            data = context.make_array(matrix)(context, builder, array).data
            first = builder.gep(data, [builder.mul(index, index.type(width))])
            return builder.bitcast(first, vector.as_pointer())

        x, i, scale, y, j = args
        lane = ir.IntType(32)
        scales = builder.insert_element(vector(None), scale, lane(0))
        scales = builder.shuffle_vector(scales, scales, ir.VectorType(lane, width)(None))
        target, fused = row(x, i), ("contract",)
        term = builder.fmul(scales, builder.load(row(y, j), align=align), flags=fused)
        total = builder.fadd(builder.load(target, align=align), term, flags=fused)
        builder.store(total, target, align=align)

    def add(typing: Any, x: Any, i: Any, scale: Any, y: Any, j: Any) -> Any:
        if x == y and x.ndim == 2 and x.layout == "C":
            return types.void(x, types.intp, x.dtype, y, types.intp), generate
        return None

    return intrinsic(add)


@intrinsic
def _prefetch(typing: Any, x: Any, entry: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(x)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, into every cache, data

    return types.void(x, types.intp), generate


@compiled
def prefetch(x: Any, row: int, first: int, width: int) -> None:
    """Ask for x[row, first : first + width] ahead of its use. A row past the end does no harm."""
    for c in range(0, width + 1, 16):
        _prefetch(x, row * x.shape[1] + first + c)


@intrinsic
def as_bits(typing: Any, x: Any) -> Any:
    """A float32's bits as an int32, or the reverse."""
    result = {types.float32: types.int32, types.int32: types.float32}[x]

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(x), generate


@intrinsic
def widest(typing: Any) -> Any:
    """Let the calling function's loops use 512-bit vectors, which LLVM avoids unless asked."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')

    return types.void(), generate
