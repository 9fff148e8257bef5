"""Checks the syntax of the solution named by the first argument, and chooses how to start it."""

import dis
import os
import re
import sys
from types import CodeType

# Setting up site-packages can take longer than the solution itself. That is left out for one that
# imports only these modules, and has none of the names that could tell the difference.
PLAIN_MODULES = """__future__ array atexit bisect cmath collections copy dataclasses datetime decimal
    enum fractions functools gc heapq io itertools math operator os queue random re statistics
    string struct sys threading time typing"""
TELLING_NAMES = """exit quit help copyright credits license eval exec getattr globals vars dir
    __import__ __builtins__ __dict__ modules path meta_path path_hooks flags orig_argv prefix
    exec_prefix __interactivehook__"""
DECLARED_ENCODING = re.compile(rb"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")


def correct_encoding_line(name: str) -> None:
    """Such a line counts only where the file is not UTF-8: an editor may have converted it."""
    with open(name, "rb") as source:
        data = source.read()
    if data.decode(errors="replace").encode() == data:
        with open(name, "wb") as corrected:
            corrected.write(DECLARED_ENCODING.sub(rb"\1utf-8", data))


def needs_site(code: CodeType) -> bool:
    plain, telling = PLAIN_MODULES.split(), TELLING_NAMES.split()
    for step in dis.get_instructions(code):
        if step.opname == "IMPORT_NAME":
            if step.argval not in plain:
                return True
        elif isinstance(step.argval, CodeType):
            if needs_site(step.argval):
                return True
        elif step.opcode in dis.hasname and step.argval in telling:
            # sys.exit is there either way.
            is_attribute = step.opname not in ("LOAD_NAME", "LOAD_GLOBAL")
            if not (step.argval == "exit" and is_attribute):
                return True
    return False


def check_imports(modules: "set[str]") -> None:
    """Fails if `modules` import what this Python lacks, so that another one can be chosen."""
    import ast
    import importlib
    import site

    site.main()
    own = {module.split(os.sep)[0].rsplit(".", 1)[0] for module in modules}
    for module in modules:
        with open(module, "rb") as source:
            nodes = list(ast.walk(ast.parse(source.read())))
        imported = {}
        for node in nodes:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    if alias.name.split(".")[0] not in own:
                        imported[alias.asname or alias.name] = importlib.import_module(alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names = [alias.name for alias in node.names if alias.name != "*"]
                if node.module.split(".")[0] not in own:
                    source_module = __import__(node.module, fromlist=names)
                    for name in names:
                        getattr(source_module, name)
        growing = imported.keys() & {"math", "itertools", "functools"}
        for node in nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                owner = node.value.id
                if owner in growing:
                    getattr(imported[owner], node.attr)


def main(name: str) -> None:
    modules = {name}
    for folder, _, files in os.walk("."):
        modules.update(os.path.join(folder, file) for file in files if file.endswith(".py"))
    modules = {os.path.normpath(module) for module in modules}
    for module in modules:
        correct_encoding_line(module)
    with open(name, "rb") as source:
        code = compile(source.read(), name, "exec", dont_inherit=True)
    if "--check-imports" in sys.argv:
        check_imports(modules)
    with open("run-flags", "w") as flags:
        flags.write("" if len(modules) > 1 or needs_site(code) else "-S")


sys.tracebacklimit = 0
main(sys.argv[1])
