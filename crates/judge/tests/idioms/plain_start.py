"""A docstring."""
import sys
from collections import deque

def depth(n):
    try:
        return depth(n + 1)
    except RecursionError:
        return n

print(__name__, __doc__, __file__.endswith(".py"), sys.argv[0].endswith(".py"), len(sys.argv))
print(depth(0), deque(sys.stdin.readline().split()), open(__file__).readline())
sys.exit()
