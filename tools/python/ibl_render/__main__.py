"""The `ibl-render` command: the program itself, which lies in this package."""

import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    command = [str(Path(__file__).with_name("ibl-render")), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
