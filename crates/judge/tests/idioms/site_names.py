import sys
print(type(exit).__name__, callable(help), "site" in sys.modules, sys.flags.no_site)
try:
    exit()
except SystemExit:
    print(sys.stdin.closed)
