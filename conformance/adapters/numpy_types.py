"""The floats of NumPy and ml_dtypes, behind the line protocol.

    conformance run --adapter 'python3 numpy_types.py'

They round only to nearest and report no flags. Requests that share their first three words are
computed as one array, which is safe because the runner ends every batch with `sync`.
"""

import sys
from itertools import groupby
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

FORMATS: dict[str, np.dtype[Any]] = {
    "f16": np.dtype(np.float16),
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "f8e5m2": np.dtype(ml_dtypes.float8_e5m2),
    "f8e4m3": np.dtype(ml_dtypes.float8_e4m3),
    "f8e3m4": np.dtype(ml_dtypes.float8_e3m4),
    "f8e4m3fn": np.dtype(ml_dtypes.float8_e4m3fn),
    "f8e4m3fnuz": np.dtype(ml_dtypes.float8_e4m3fnuz),
    "f8e5m2fnuz": np.dtype(ml_dtypes.float8_e5m2fnuz),
    "f8e4m3b11fnuz": np.dtype(ml_dtypes.float8_e4m3b11fnuz),
    "f6e2m3fn": np.dtype(ml_dtypes.float6_e2m3fn),
    "f6e3m2fn": np.dtype(ml_dtypes.float6_e3m2fn),
    "f4e2m1fn": np.dtype(ml_dtypes.float4_e2m1fn),
}

OPERATIONS: dict[str, np.ufunc] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "sqrt": np.sqrt,
    "round_to_integral": np.rint,
    "neg": np.negative,
    "abs": np.absolute,
    "copy_sign": np.copysign,
    "equal_quiet": np.equal,
    "less_quiet": np.less,
}


def decode(words: tuple[str, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Return the values that hexadecimal encodings stand for."""
    return np.array([int(word, 16) for word in words], f"u{dtype.itemsize}").view(dtype)


def encode(values: NDArray[Any]) -> list[str]:
    """Return each value as the protocol spells it."""
    if values.dtype == np.bool_:
        return ["true" if truth else "false" for truth in values.tolist()]
    digits = 1 if values.dtype == FORMATS["f4e2m1fn"] else 2 * values.itemsize
    return [
        f"{bits:0{digits}x}" for bits in values.view(f"u{values.itemsize}").tolist()
    ]


def answer(head: list[str], requests: list[list[str]]) -> list[str]:
    """Return the replies to requests that all start with the words of `head`."""
    operation, name, behavior = head
    target = FORMATS.get(operation.removeprefix("to_"))
    # A cast to the same type is a copy, and no conversion.
    is_known = operation in OPERATIONS or (
        target is not None and operation != f"to_{name}"
    )
    if not is_known or name not in FORMATS or behavior != "ties_even":
        return ["unsupported"] * len(requests)
    operands = [
        decode(words, FORMATS[name]) for words in list(zip(*requests, strict=True))[3:]
    ]
    results = (
        OPERATIONS[operation](*operands)
        if target is None
        else operands[0].astype(target)
    )
    return [f"{result} -" for result in encode(results)]


def main() -> None:
    """Answer requests until they end."""
    np.seterr(all="ignore")
    for head, requests in groupby(
        map(str.split, sys.stdin), key=lambda words: words[:3]
    ):
        if head[0] == "sync":
            print(*head, flush=True)
        else:
            print("\n".join(answer(head, list(requests))))


if __name__ == "__main__":
    main()
