"""Times ml_dtypes' conversion of a file of binary32 values to one of its types, and back.

The arguments are the type and the file. It prints the nanoseconds for one value, each way.
"""

import sys
import timeit
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray


def best_time(source: NDArray[Any], target: NDArray[Any]) -> float:
    """Returns the least time of a conversion into an array that exists already."""
    times = timeit.repeat(
        lambda: np.copyto(target, source, "unsafe"), number=1, repeat=50
    )
    return min(times) * 1e9 / len(source)


def main() -> None:
    """Times both directions."""
    np.seterr(all="ignore")
    values = np.fromfile(sys.argv[2], dtype=np.float32)
    narrow = np.zeros(len(values), dtype=getattr(ml_dtypes, sys.argv[1]))
    print(best_time(values, narrow), best_time(narrow, np.zeros_like(values)))


if __name__ == "__main__":
    main()
