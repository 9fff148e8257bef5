"""Runs the program named by the last argument once for each request, each time in a new copy of
this process. None of the program's code runs in this one. warm/mod.rs gives the protocol."""

import atexit
import gc
import io
import os
import resource
import sys
from types import CodeType

CONTROL = 3
# Importing one of these has no effect that a program could see, or that a fork would not renew.
SHARED_MODULES = """argparse array bisect cmath collections copy dataclasses datetime decimal enum
    fractions functools heapq itertools json math operator pathlib queue random re statistics
    string struct threading traceback typing"""
IS_CPYTHON = sys.implementation.name == "cpython"


def compiled(path: str) -> CodeType:
    with open(path, "rb") as source:
        return compile(source.read(), path, "exec", dont_inherit=True)


def import_for(folder: str) -> None:
    """Imports what the modules in `folder` would."""
    names = [name for name in os.listdir(folder) if name.endswith(".py")]
    wanted = {word for name in names for word in compiled(os.path.join(folder, name)).co_names}
    for module in wanted.intersection(SHARED_MODULES.split()):
        __import__(module)
    if any(os.path.splitext(name)[0] in sys.modules for name in os.listdir(folder)):
        sys.exit("one of its own modules has the name of a standard one")


def hide_own_depth() -> None:
    """Lets the program recurse as deep as it could at the top of its own process."""
    own_depth = 1 if sys.version_info >= (3, 12) else 2
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def get_shown_limit() -> int:
        return get_limit() - own_depth

    def set_shown_limit(limit: int) -> None:
        # The largest that it takes is a common choice.
        set_limit(limit + own_depth if 0 < limit < 2**31 - own_depth else limit)

    set_shown_limit(get_limit())
    sys.getrecursionlimit, sys.setrecursionlimit = get_shown_limit, set_shown_limit


def wait_for_request() -> None:
    """Returns only in a copy, which is made before its request comes."""
    # A process of its own would have needed these too.
    start = resource.getrusage(resource.RUSAGE_SELF)
    os.write(CONTROL, b"\n")
    while os.fork():
        _, status, used = os.wait3(0)
        end = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        microseconds = round(sum(one.ru_utime + one.ru_stime for one in (start, used)) * 1e6)
        os.write(CONTROL, b"%d %d %d\n" % (end, microseconds, max(start.ru_maxrss, used.ru_maxrss)))
    request = b""
    while not request.endswith(b"\0\0"):
        request += os.read(CONTROL, 1 << 16) or os._exit(1)
    os.close(CONTROL)
    folder, *arguments = (word[1:] for word in request[:-2].split(b"\0"))
    if folder:
        os.chdir(folder)
    sys.argv += map(os.fsdecode, arguments)


def flush() -> None:
    for stream in sys.stdout, sys.stderr:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def leave(code: int) -> None:
    """Does as much of the interpreter's slow exit as a program can see. That is all of it, if
    something that the program made is still to be finalised."""
    flush()
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    sys.stdin, sys.stdout, sys.stderr = streams
    # Files that it left open write what they hold as they go.
    while len(sys.modules) > shared_count:
        sys.modules.popitem()
    gc.collect()
    finalised = (left for left in gc.get_objects() if hasattr(type(left), "__del__"))
    if not all(isinstance(left, io.IOBase) and left.closed for left in finalised):
        sys.exit(code)
    flush()
    os._exit(code)


sys.argv = sys.argv[-1:]
program = compiled(sys.argv[0])
import_for(os.path.dirname(sys.argv[0]))
sys.path[0] = os.path.dirname(sys.argv[0])
own_module = sys.modules.pop("__main__")
shared_count = len(sys.modules)
streams = sys.stdin, sys.stdout, sys.stderr
if IS_CPYTHON:
    hide_own_depth()
    # A collection would touch, and so copy, every page.
    gc.freeze()
sys.modules["__main__"] = type(sys)("__main__")
vars(sys.modules["__main__"]).update(
    __file__=sys.argv[0], __builtins__=__builtins__, __cached__=None, __annotations__={}
)
wait_for_request()

exit_code = 0
try:
    exec(program, vars(sys.modules["__main__"]))  # noqa: S102 - running it is the job
except SystemExit as request_to_exit:
    if not IS_CPYTHON or not isinstance(request_to_exit.code, (int, type(None))):
        raise
    exit_code = request_to_exit.code or 0
if IS_CPYTHON:
    leave(exit_code)
