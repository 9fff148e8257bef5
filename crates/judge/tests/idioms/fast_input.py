import atexit, io, mmap, os, sys
data = io.BytesIO(os.read(0, os.fstat(0).st_size))
print(data.readline(), mmap.mmap(0, 0, access=mmap.ACCESS_READ).readline())
scratch = mmap.mmap(-1, 1 << 20)
scratch.write(b"shared")
print(scratch[:6], open("/dev/stdin").read().split(), flush=True)
for line in "ab":
    with open("/dev/stdout", "w") as out:
        print(line, file=out)
atexit.register(print, "跳马")
