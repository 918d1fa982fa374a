"""What the desktop's launchers run. They have no terminal, so a failure to start is shown in a box."""

import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from ave_desktop.cli.main import main as run_command
lazy from ave_desktop.gui.display import has_display, show_refusal


def main() -> None:
    said = StringIO()
    try:
        with redirect_stdout(said), redirect_stderr(said):  # On Windows there are no such streams otherwise.
            run_command()
    except SystemExit as ending:
        status = ending.code
    except Exception:
        status = 1
        traceback.print_exc(file=said)
    if status:
        print(said.getvalue(), end="", file=sys.stderr)
        if has_display():
            show_refusal(said.getvalue().strip().rpartition("\n")[2])
    sys.exit(status)
