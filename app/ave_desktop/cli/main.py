"""The `ave-desktop` command."""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence

lazy from ave_desktop.cli.output import complain
lazy from ave_desktop.cli.parser import parse
lazy from ave_desktop.core.errors import AveError, CancelledError, UsageError

_OUTPUT_FAILURES = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def main() -> None:
    # The work is spread over processes and threads already. NumPy's BLAS reads this as it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a name's letters, as Windows' does in a pipe.
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    gc.freeze()  # Or the interpreter would spend half a second on its way out looking for torch's garbage.
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """0 is success, 1 a failure that is named on standard error, 2 a wrong call."""
    try:
        try:
            options = parse(arguments)
            return options.run(options) or 0
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except CancelledError, KeyboardInterrupt:
        complain("Stopped. What was finished is kept.")
        return 130
    except AveError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        if error.filename:
            complain(f"{error.filename} can't be used: {error.strerror}.")
            return 1
        if error.errno not in _OUTPUT_FAILURES:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python tries again as it exits.
        if isinstance(error, BrokenPipeError):  # Whoever was reading has seen enough.
            return 0
        complain(f"The output can't be written: {error.strerror}. All that was saved so far is kept.")
        return 1
