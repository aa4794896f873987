"""One BLAS thread a process: these matrices are small, and whole runs parallelise far better."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

VARIABLES = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For a NumPy that loads inside the block, here or in a child. The user's own setting wins."""
    chosen = any(variable in os.environ for variable in VARIABLES)
    added = [] if chosen else VARIABLES
    os.environ.update(dict.fromkeys(added, "1"))
    try:
        yield
    finally:
        for variable in added:
            del os.environ[variable]
