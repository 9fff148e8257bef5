"""Compiles the solution named by the second argument into program.pyc, behind the starter
whose text is the first."""

import importlib.util
import marshal
import sys

sys.tracebacklimit = 0
starter, name = sys.argv[1:]
with open(name, "rb") as source:
    data = source.read()
# A coding line counts only where the file is not UTF-8: an editor may have converted it since.
text = data.decode(errors="replace")
solution = marshal.dumps(compile(text if text.encode() == data else data, name, "exec"))
start = f'{starter}\nexec(globals().pop("prepare")({solution!r}))'
with open("program.pyc", "wb") as program:
    program.write(importlib.util.MAGIC_NUMBER + bytes(12))
    program.write(marshal.dumps(compile(start, "<start>", "exec")))
