"""A Numba type for a run of floats that lives in vector registers.

Numba vectorises only innermost loops, which cannot keep a block of sums in registers. Here an array's index counts
through all its axes, and no bounds are checked.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.registry import cpu_target
from numpy.typing import NDArray

Lanes = Any
_FEATURES = set(cpu_target.target_context.codegen().magic_tuple()[2].split(","))
"""Those that Numba compiles for and keys its cache by, which a user may have set to less than the processor's."""
IS_SUPPORTED = {"+avx2", "+fma"} <= _FEATURES
"""LLVM compiles lanes for any processor, but only on these are they known to be fast."""
WIDTH = 32 if "+avx512f" in _FEATURES else 16
"""Two registers."""

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_MAY_FUSE = ["contract", "nsz"]
_intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
extending.register_model(_LanesType)(partial(extending.models.PrimitiveModel, be_type=_VECTOR))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """`emit` gets LLVM's builder and the arguments: an array as its address, and a float in every lane."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def plain(value: Any, kind: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return _repeat(builder, value) if isinstance(kind, types.Float) else value

        return emit(builder, *map(plain, arguments, signature.args))

    return lower


def _repeat(builder: Any, number: Any) -> Any:
    place = ir.IntType(32)
    first = builder.insert_element(_VECTOR(None), number, place(0))
    return builder.shuffle_vector(first, first, ir.VectorType(place, WIDTH)(None))


def _load(builder: Any, array: Any, index: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [index]), _VECTOR.as_pointer()), align=4)


def _store(builder: Any, array: Any, index: Any, lanes: Any) -> None:
    builder.store(lanes, builder.bitcast(builder.gep(array, [index]), _VECTOR.as_pointer()), align=4)


def _splat(builder: Any, array: Any, index: Any) -> Any:
    return _repeat(builder, builder.load(builder.gep(array, [index])))


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Lanes]:
    """A function of two operands, each lanes or a number."""
    return _intrinsic(lambda _, x, y: (_LANES(*(o if o == _LANES else types.float32 for o in (x, y))), _lowering(emit)))


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    function = _lanewise(lambda builder, x, y: getattr(builder, instruction)(x, y, flags=_MAY_FUSE))
    extending.overload(symbol)(lambda x, y: (lambda x, y: function(x, y)) if _LANES in (x, y) else None)


zeros = _intrinsic(lambda _: (_LANES(), _lowering(lambda builder: _VECTOR(None))))
load = _intrinsic(lambda _, array, index: (_LANES(array, types.intp), _lowering(_load)))
splat = _intrinsic(lambda _, array, index: (_LANES(array, types.intp), _lowering(_splat)))
"""One number of an array, in every lane."""
store = _intrinsic(lambda _, array, index, lanes: (types.none(array, types.intp, _LANES), _lowering(_store)))
# A NaN stays one, so that a broken network is found out.
at_least = _lanewise(lambda builder, x, floor: builder.select(builder.fcmp_ordered("<", x, floor), floor, x))
at_most = _lanewise(lambda builder, x, limit: builder.select(builder.fcmp_ordered(">", x, limit), limit, x))
_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def linear_map(matrix: NDArray[np.float64]) -> Callable[..., None]:
    """Gives `apply(source, start, step, target, start, step)`, unrolled, and without the matrix's zeros."""

    def emit(
        builder: Any, source: Any, start: Any, step: Any, target: Any, target_start: Any, target_step: Any
    ) -> None:
        def index(start: Any, step: Any, number: int) -> Any:
            return builder.add(start, builder.mul(step, step.type(number)))

        values = [_load(builder, source, index(start, step, number)) for number in range(matrix.shape[1])]
        for number, row in enumerate(matrix.tolist()):
            terms = [
                builder.fmul(value, _VECTOR([factor] * WIDTH), flags=_MAY_FUSE)
                for factor, value in zip(row, values, strict=True)
                if factor
            ]
            total = reduce(partial(builder.fadd, flags=_MAY_FUSE), terms)
            _store(builder, target, index(target_start, target_step, number), total)

    def typer(_: Any, source: Any, start: Any, step: Any, target: Any, target_start: Any, target_step: Any) -> Any:
        return types.none(source, types.intp, types.intp, target, types.intp, types.intp), _lowering(emit)

    return _intrinsic(typer)
