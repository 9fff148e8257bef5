"""Compiles the solution named by the second argument into program.pyc, behind the starter
whose text is the first."""

import importlib.util
import marshal
import sys

sys.tracebacklimit = 0
starter, name = sys.argv[1:]
# Compiling the text, not the file, sets aside a coding line that no longer holds.
with open(name, encoding="utf-8") as source:
    solution = marshal.dumps(compile(source.read(), name, "exec"))
start = f'{starter}\nexec(globals().pop("prepare")({solution!r}))'
with open("program.pyc", "wb") as program:
    program.write(importlib.util.MAGIC_NUMBER + bytes(12))
    program.write(marshal.dumps(compile(start, "<start>", "exec")))
