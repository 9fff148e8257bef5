import functools, inspect, os, shutil, sys, tempfile, threading
sys.setrecursionlimit(10**6)

@functools.lru_cache(None)
def deep(n):
    return n and deep(n - 1) + 1

def main():
    print(deep(300), inspect.getsource(main).count("\n"))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as nameless:
        print(input(), file=nameless)
        nameless.seek(0)
        with open(os.path.join(folder, "a"), "w") as named:
            named.write(nameless.read())
        shutil.copy(os.path.join(folder, "a"), os.path.join(folder, "b"))
        print(sorted((entry.name, entry.stat().st_size) for entry in os.scandir(folder)))

threading.stack_size(1 << 26)
threading.Thread(target=main).start()
