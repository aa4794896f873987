"""The command line: arguments in, text out. Each command has a module with `add` and `run`."""

from act_numpy.threads import one_blas_thread


def main(argv: list[str] | None = None) -> int:
    with one_blas_thread():
        from act_numpy.cli.dispatch import dispatch  # NumPy reads the thread count as it loads

        return dispatch(argv)
