import sys

from act_numpy.cli import main

if __name__ == "__main__":
    sys.exit(main())
