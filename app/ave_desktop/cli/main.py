"""The `ave-desktop` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

lazy from ave_desktop.cli.output import complain
lazy from ave_desktop.cli.parser import parse
lazy from ave_desktop.core.errors import AveError, CancelledError, UsageError


def main() -> None:
    # The work is spread over processes and threads already. NumPy's BLAS reads this as it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a name's letters, as Windows' does in a pipe.
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    with suppress(BrokenPipeError):
        sys.stdout.flush()
    gc.freeze()  # Or the interpreter would spend half a second on its way out looking for torch's garbage.
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """0 is success, 1 a failure that is named on standard error, 2 a wrong call."""
    try:
        options = parse(arguments)
        return options.run(options) or 0
    except CancelledError, KeyboardInterrupt:
        complain("Stopped. What was finished is kept.")
        return 130
    except AveError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:  # Whoever was reading has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
