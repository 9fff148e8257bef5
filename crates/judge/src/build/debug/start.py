"""Runs the solution named by the first argument so that an endless recursion ends in a traceback."""

import os
import runpy
import sys

DEEPEST = 300_000
set_limit = sys.setrecursionlimit


def set_capped_limit(limit: int, /) -> None:
    set_limit(min(limit, DEEPEST))


sys.setrecursionlimit = set_capped_limit
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
