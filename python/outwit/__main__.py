"""The `outwit` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would only run once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["outwit", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
