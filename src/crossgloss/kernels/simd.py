"""Explicit vector arithmetic for kernels, which Numba's own vectoriser does not reach.

A `Pack` is an LLVM `<n x float>` with +, -, * and /, which also take plain numbers. Memory is
reached by byte address, with no checks. Only this file and `byte_products` know about LLVM.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from crossgloss.kernels.compiling import LANES

STRIDE = 4 * LANES
"""The bytes from one pack of a row to the next."""

WIDE = 2 * STRIDE if LANES == 16 else STRIDE
"""The bytes of a wide pack: two registers where the CPU has 32 of them, and otherwise one."""

BROAD = 4 * STRIDE
"""The bytes of four registers, for loops that hold only one pack."""

SUMS = 16
"""The width of what `sums` gives, whatever the width of the CPU."""

CACHE_LINE = 64

Pack = Any
_FLOAT = ir.FloatType()
_INT = ir.IntType(32)
_Typing = tuple[Any, Callable[..., Any]] | None

# Kernels call an intrinsic without its first argument, and get a value and not a typing.
intrinsic: Callable[[Callable[..., _Typing]], Callable[..., Any]] = extending.intrinsic


class _PackType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Pack{width}")


@register_model(_PackType)
class _PackModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pack: _PackType) -> None:
        super().__init__(manager, pack, ir.VectorType(_FLOAT, pack.width))


_NATIVE = _PackType(LANES)


def shuffled(builder: Any, left: Any, right: Any, lanes: Sequence[int]) -> Any:
    """Build a vector of some lanes of two others, counted through both."""
    return builder.shuffle_vector(left, right, ir.VectorType(_INT, len(lanes))(list(lanes)))


def repeated(builder: Any, number: Any, width: int) -> Any:
    """Build a vector with one number in every lane."""
    first = builder.insert_element(ir.VectorType(number.type, width)(ir.Undefined), number, _INT(0))
    return shuffled(builder, first, first, [0] * width)


def _as_pack(context: Any, builder: Any, value: Any, kind: Any, width: int) -> Any:
    if isinstance(kind, _PackType):
        return value
    return repeated(builder, context.cast(builder, value, kind, types.float32), width)


def _lanewise(kinds: Sequence[Any], emit: Callable[..., Any]) -> _Typing:
    """Type an operation on packs and numbers, whose code `emit` builds from packs alone."""
    pack = next((kind for kind in kinds if isinstance(kind, _PackType)), _NATIVE)

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        operands = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_pack(context, builder, *pair, pack.width) for pair in operands))

    return pack(*kinds), generate


def _define_operator(symbols: Sequence[Any], instruction: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        # `contract` fuses a product with a sum. NaN and infinity keep their meaning.
        return getattr(builder, instruction)(left, right, flags=["contract"])

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> _Typing:
        return _lanewise((left, right), emit)

    def choose(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if isinstance(left, _PackType) or isinstance(right, _PackType):
            return lambda left, right: apply(left, right)
        return None

    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(choose)


_define_operator((operator.add, operator.iadd), "fadd")
_define_operator((operator.sub, operator.isub), "fsub")
_define_operator((operator.mul, operator.imul), "fmul")
_define_operator((operator.truediv,), "fdiv")


def _pick(comparison: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.select(
        builder.fcmp_ordered(comparison, left, right), left, right
    )


@intrinsic
def broadcast(_: Any, number: Any) -> _Typing:
    """Repeat a number in every lane."""
    return _lanewise((number,), lambda builder, pack: pack)


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> _Typing:
    """Take the larger in each lane, or `right` where one is NaN."""
    return _lanewise((left, right), _pick(">"))


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> _Typing:
    """Take the smaller in each lane, or `right` where one is NaN."""
    return _lanewise((left, right), _pick("<"))


@intrinsic
def rough_inverse_root(_: Any, pack: Any) -> _Typing:
    """Estimate 1 / sqrt(x) within 3.5% by halving the exponent, alike on every CPU."""

    def emit(builder: Any, value: Any) -> Any:
        width = value.type.count
        integers = ir.VectorType(_INT, width)
        halved = builder.lshr(builder.bitcast(value, integers), integers([1] * width))
        return builder.bitcast(builder.sub(integers([0x5F37642F] * width), halved), value.type)

    return _lanewise((pack,), emit)


def _pointer(builder: Any, row: Any, at: Any, kind: Any) -> Any:
    """Make a pointer of two terms, so that LLVM indexes all the rows of a loop by one counter."""
    place = builder.gep(builder.inttoptr(row, cgutils.voidptr_t), [at])
    return builder.bitcast(place, kind.as_pointer())


@intrinsic
def load_like(_: Any, like: Any, row: Any, at: Any) -> _Typing:
    """Read a pack as wide as `like`, `at` bytes into a row."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        return builder.load(_pointer(builder, values[1], values[2], values[0].type), align=4)

    return like(like, types.int64, types.int64), generate


@intrinsic
def store_at(_: Any, row: Any, at: Any, pack: Any) -> _Typing:
    """Write a pack of any width, `at` bytes into a row."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> None:
        builder.store(values[2], _pointer(builder, values[0], values[1], values[2].type), align=4)

    return types.void(types.int64, types.int64, pack), generate


def _zeros(width: int) -> Callable[..., Any]:
    @intrinsic
    def make(_: Any) -> _Typing:
        return _PackType(width)(), lambda *_: ir.VectorType(_FLOAT, width)(None)

    return make


zeros, wide_zeros, broad_zeros, zero_sums = map(_zeros, (LANES, WIDE // 4, BROAD // 4, SUMS))


def _loader(kind: Any) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        pointer = builder.inttoptr(values[0], context.get_value_type(kind).as_pointer())
        return builder.load(pointer, align=4)

    @intrinsic
    def load_one(_: Any, address: Any) -> _Typing:
        return kind(types.int64), generate

    return load_one


load, load_sums = _loader(_NATIVE), _loader(_PackType(SUMS))
load_number, load_address = _loader(types.float32), _loader(types.int64)


@intrinsic
def store(_: Any, address: Any, pack: Any) -> _Typing:
    """Write a pack of any width to an address."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> None:
        builder.store(values[1], builder.inttoptr(values[0], values[1].type.as_pointer()), align=4)

    return types.void(types.int64, pack), generate


@intrinsic
def prefetch(_: Any, address: Any) -> _Typing:
    """Start to bring the cache line at an address closer, and to own it, without waiting."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.inttoptr(values[0], cgutils.voidptr_t)
        builder.call(function, [pointer, _INT(1), _INT(3), _INT(1)])

    return types.void(types.int64), generate


@intrinsic
def address_of(_: Any, array: Any) -> _Typing:
    """Take the address of an array's first element. The caller must keep the array alive."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.ptrtoint(data, ir.IntType(64))

    return types.int64(array), generate


def _lane_sums(builder: Any, packs: Sequence[Any]) -> Any:
    """Each round adds lanes `step` apart, and keeps a's sums and b's in alternate groups.

    Neighbouring lanes come second: first, they would become x86's slow horizontal addition.
    """
    level = dict(enumerate(packs))
    for step in (step for step in (2, 1, 4, 8) if step < LANES):
        own = [lane + LANES * bool(lane & step) for lane in range(LANES)]
        partner = [lane ^ step for lane in own]
        pairs = {at: (a, level.get(at + step, a)) for at, a in level.items() if not at & step}
        level = {
            at: builder.fadd(shuffled(builder, a, b, own), shuffled(builder, a, b, partner))
            for at, (a, b) in pairs.items()
        }
    return level[0]


@intrinsic
def sums(_: Any, packs: Any) -> _Typing:
    """Add up each of at most 16 packs at once: lane i of the result is the sum of pack i."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        packs, level = cgutils.unpack_tuple(builder, values[0]), []
        for first in range(0, len(packs), LANES):
            level.append(_lane_sums(builder, packs[first : first + LANES]))
        step = LANES
        while step < SUMS:
            pairs = zip(level[::2], [*level[1::2], level[-1]], strict=False)
            level, step = [shuffled(builder, a, b, range(2 * step)) for a, b in pairs], 2 * step
        return level[0]

    return _PackType(SUMS)(packs), generate


def lane_picker(lanes: Sequence[int | None]) -> Callable[..., Any]:
    """Make a function that gives these lanes of a pack of sums, with 0 for None and the rest."""
    picked = [SUMS if lane is None else lane for lane in lanes] + [SUMS] * (SUMS - len(lanes))

    @intrinsic
    def pick(_: Any, pack: Any) -> _Typing:
        return _lanewise((pack,), lambda builder, x: shuffled(builder, x, x.type(None), picked))

    return pick


@intrinsic
def split_exponent(_: Any, pack: Any) -> _Typing:
    """Write positive numbers as m * 2 ** e, with m from 1 to 2, and give m and e."""

    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        def each(number: int) -> Any:
            return ir.VectorType(_INT, pack.width)([number] * pack.width)

        bits = builder.bitcast(values[0], each(0).type)
        mantissa = builder.or_(builder.and_(bits, each(0x7FFFFF)), each(0x3F800000))
        exponent = builder.sub(builder.lshr(bits, each(23)), each(127))
        both = builder.bitcast(mantissa, values[0].type), builder.sitofp(exponent, values[0].type)
        return context.make_tuple(builder, signature.return_type, both)

    return types.UniTuple(pack, 2)(pack), generate


def _reduction(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        pack = values[0]
        while half := pack.type.count // 2:
            low = shuffled(builder, pack, pack, range(half))
            pack = emit(builder, low, shuffled(builder, pack, pack, range(half, 2 * half)))
        return builder.extract_element(pack, _INT(0))

    @intrinsic
    def reduce(_: Any, pack: Any) -> _Typing:
        return types.float32(pack), generate

    return reduce


total = _reduction(lambda builder, left, right: builder.fadd(left, right))
largest = _reduction(_pick(">"))
