"""Python's `decimal` module, behind the line protocol, as decimal32, 64 and 128.

    conformance run --adapter 'python3 python_decimal.py'

The module has no encodings, so this file reads and writes BID for it.
"""

import decimal
import struct
import sys
from collections.abc import Callable
from decimal import Context, Decimal
from functools import cache
from typing import NamedTuple


class Format(NamedTuple):
    """A row of 16:1."""

    bits: int
    precision: int
    emax: int
    trailing: int

    @property
    def bias(self) -> int:
        """What is added to an exponent to encode it."""
        return self.emax + self.precision - 2

    def decode(self, word: str) -> Decimal:
        """Return the datum of a BID encoding (16:2, 16:3, 16:5)."""
        sign, rest = divmod(int(word, 16), 1 << self.bits - 1)
        minus, kind = "-" * sign, rest >> self.bits - 7
        if kind >= 0b111110:
            payload = rest % (1 << self.trailing)
            payload *= payload < 10 ** (self.precision - 1)
            return Decimal(f"{minus}{'s' * (kind & 1)}NaN{payload}")
        if kind >= 0b111100:
            return Decimal(f"{minus}Infinity")
        if kind >= 0b110000:
            biased, low = divmod(rest % (1 << self.bits - 3), 2 << self.trailing)
            coefficient = 8 << self.trailing | low
        else:
            biased, coefficient = divmod(rest, 8 << self.trailing)
        coefficient *= coefficient < 10**self.precision
        return Decimal(f"{minus}{coefficient}e{biased - self.bias}")

    def encode(self, value: Decimal) -> str:
        """Return the canonical BID encoding of a datum that the format holds."""
        sign, digits, exponent = value.as_tuple()
        number = int("".join(map(str, digits)) or "0")
        if isinstance(exponent, str):
            kind = {"F": 0b111100, "n": 0b111110, "N": 0b111111}[exponent]
            rest = kind << self.bits - 7 | number
        elif number < 8 << self.trailing:
            rest = exponent + self.bias << self.trailing + 3 | number
        else:
            biased = exponent + self.bias << self.trailing + 1
            rest = 3 << self.bits - 3 | biased | number - (8 << self.trailing)
        return f"{sign << self.bits - 1 | rest:0{self.bits // 4}x}"


FORMATS = {
    "d32bid": Format(32, 7, 96, 20),
    "d64bid": Format(64, 16, 384, 50),
    "d128bid": Format(128, 34, 6144, 110),
}

DIRECTIONS = {
    "ties_even": decimal.ROUND_HALF_EVEN,
    "ties_away": decimal.ROUND_HALF_UP,
    "ties_zero": decimal.ROUND_HALF_DOWN,
    "up": decimal.ROUND_CEILING,
    "down": decimal.ROUND_FLOOR,
    "zero": decimal.ROUND_DOWN,
    "away": decimal.ROUND_UP,
    "odd": decimal.ROUND_05UP,
}

FLAGS = [
    decimal.Inexact,
    decimal.Underflow,
    decimal.Overflow,
    decimal.DivisionByZero,
    decimal.InvalidOperation,
]

OPERATIONS: dict[str, Callable[..., Decimal | bool]] = {
    "add": Context.add,
    "sub": Context.subtract,
    "mul": Context.multiply,
    "div": Context.divide,
    "sqrt": Context.sqrt,
    "mul_add": Context.fma,
    "remainder": Context.remainder_near,
    "truncated_remainder": Context.remainder,
    "compare_quiet": Context.compare,
    "compare_signaling": Context.compare_signal,
    "total_cmp": Context.compare_total,
    "total_cmp_magnitude": Context.compare_total_mag,
    "min_num": Context.min,
    "max_num": Context.max,
    "min_num_magnitude": Context.min_mag,
    "max_num_magnitude": Context.max_mag,
    "round_to_integral": Context.to_integral_exact,
    "log_b": Context.logb,
    "next_up": Context.next_plus,
    "next_down": Context.next_minus,
    "quantize": Context.quantize,
    "same_quantum": Context.same_quantum,
    "reduce": Context.normalize,
    "exp": Context.exp,
    "log": Context.ln,
    "log10": Context.log10,
}

# The module says that these round to nearest, whatever the context has.
NEAREST_ONLY = {"sqrt", "exp", "log", "log10"}


@cache
def context_of(target: Format, direction: str) -> Context:
    """Return the context that computes as a format does."""
    return Context(
        prec=target.precision,
        rounding=DIRECTIONS[direction],
        Emin=1 - target.emax,
        Emax=target.emax,
        clamp=1,
        traps=[],
    )


def compute(operation: str, name: str, direction: str, words: list[str]) -> str | None:
    """Return the reply to a request, or `None` if it is unsupported."""
    source = FORMATS.get(name)
    target = FORMATS.get(operation[3:]) if operation.startswith("to_") else source
    directions = ["ties_even"] if operation in NEAREST_ONLY else DIRECTIONS
    if target is None or direction not in directions:
        return None
    context = context_of(target, direction)
    context.clear_flags()
    if source and operation in OPERATIONS:
        result = OPERATIONS[operation](context, *map(source.decode, words))
    elif source and operation == "print":
        return f"{source.decode(words[0])} -"
    elif operation == "parse":
        result = context.create_decimal(words[0])
        if context.flags[decimal.InvalidOperation]:
            return "error the text is no number"
    elif operation.startswith("to_") and (source or name == "f64"):
        exact = source.decode(words[0]) if source else from_double(words[0])
        if exact.is_nan():
            return None  # The module copies a NaN, and has no conversion of one.
        result = context.create_decimal(exact)
    else:
        return None
    flags = sum(context.flags[flag] << bit for bit, flag in enumerate(FLAGS))
    return f"{spell(result, operation, target)} {flags:02x}"


def from_double(word: str) -> Decimal:
    """Return the exact value of a binary64 encoding."""
    return Decimal.from_float(struct.unpack(">d", bytes.fromhex(word))[0])


def spell(result: Decimal | bool, operation: str, target: Format) -> str:
    """Return a result as the protocol spells it."""
    if isinstance(result, bool):
        return str(result).lower()
    if not operation.startswith(("compare", "total")):
        return target.encode(result)
    return "unordered" if result.is_nan() else ["equal", "greater", "less"][int(result)]


def main() -> None:
    """Answer requests until they end."""
    for line in sys.stdin:
        match line.split():
            case ["sync", _]:
                print(line, end="", flush=True)
            case [operation, name, direction, *words]:
                print(compute(operation, name, direction, words) or "unsupported")


if __name__ == "__main__":
    main()
