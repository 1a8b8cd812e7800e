"""Answers requests with ml_dtypes.

A request is a line `OPERATION SOURCE TARGET COLUMN...`. A column lists one operand of
every case, as hexadecimal encodings joined by commas. The reply is one such column.
"""

import sys
from collections.abc import Callable
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

TYPES: dict[str, type] = {
    "f64": np.float64,
    "f32": np.float32,
    "bf16": ml_dtypes.bfloat16,
    "f8e5m2": ml_dtypes.float8_e5m2,
    "f8e4m3": ml_dtypes.float8_e4m3,
    "f8e3m4": ml_dtypes.float8_e3m4,
    "f8e4m3fn": ml_dtypes.float8_e4m3fn,
    "f8e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "f8e5m2fnuz": ml_dtypes.float8_e5m2fnuz,
    "f8e4m3b11fnuz": ml_dtypes.float8_e4m3b11fnuz,
    "f6e2m3fn": ml_dtypes.float6_e2m3fn,
    "f6e3m2fn": ml_dtypes.float6_e3m2fn,
    "f4e2m1fn": ml_dtypes.float4_e2m1fn,
    "e8m0": ml_dtypes.float8_e8m0fnu,
}

OPERATIONS: dict[str, Callable[..., NDArray[Any]]] = {
    "convert": np.asarray,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "sqrt": np.sqrt,
    "truncated_remainder": np.fmod,
    "round_to_integral": np.rint,
    "neg": np.negative,
    "abs": np.absolute,
    "copy_sign": np.copysign,
}


def storage(name: str) -> np.dtype[Any]:
    """Returns the unsigned type that is as wide as a format's storage."""
    return np.dtype(f"u{np.dtype(TYPES[name]).itemsize}")


def read(column: str, name: str) -> NDArray[Any]:
    """Returns the values that a column encodes in a format."""
    codes = [int(code, 16) for code in column.split(",")]
    return np.array(codes, dtype=storage(name)).view(TYPES[name])


def main() -> None:
    """Answers each line of standard input."""
    np.seterr(all="ignore")
    for line in sys.stdin:
        operation, source, target, *columns = line.split()
        results = OPERATIONS[operation](*(read(column, source) for column in columns))
        if results.dtype != TYPES[source]:
            sys.exit(f"ml_dtypes has no {operation} of its own for {source}")
        codes = results.astype(TYPES[target]).view(storage(target))
        print(",".join(f"{code:x}" for code in codes.tolist()))


if __name__ == "__main__":
    main()
