import functools, inspect, os, shutil, sqlite3, sys, tempfile, threading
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
        shutil.copy2(os.path.join(folder, "a"), os.path.join(folder, "b"))
        print(sorted((entry.name, entry.stat().st_size) for entry in os.scandir(folder)))
        with sqlite3.connect(os.path.join(folder, "table")) as table:
            table.execute("create table t as select 7")
            print(table.execute("select * from t").fetchall())

threading.stack_size(1 << 26)
threading.Thread(target=main).start()
