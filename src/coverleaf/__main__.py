"""`python -m coverleaf` is the `coverleaf` command."""

import sys

from coverleaf.cli import main

if __name__ == "__main__":
    sys.exit(main())
