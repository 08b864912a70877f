"""The `assay` command that pip installs, which becomes the executable in this package."""

import os
import signal
import sys
from typing import NoReturn

from .command import executable


def main() -> NoReturn:
    os.environ.setdefault("ASSAY_PYTHON", sys.executable)
    # Python ignores these, and that would be inherited.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # Replay commands start with this name.
    name = executable() if __name__ == "__main__" else sys.argv[0]
    os.execv(executable(), [str(name), *sys.argv[1:]])


if __name__ == "__main__":
    main()
