"""Runs the generator beside it, and records and replays its random draws. draws/mod.rs gives the
protocol."""

import array
import atexit
import os
import random
import sys

RECORDS, REPLACES = 1, 2
MOST_DRAWS, MOST_FRAMES = 20000, 10
WORD = 2**64
FLOAT_STEPS = 2**53


def replace_seeds(seed: int) -> None:
    """Whatever the generator seeds from, it gets a seed that follows from this one."""
    seeds, own_seed = random.Random(seed), random.Random.seed
    next_seed = seeds.getrandbits

    def seed_anew(self: random.Random, *_: object, **__: object) -> None:
        own_seed(self, next_seed(64))

    replace(seed=seed_anew)
    vars(random)["SystemRandom"] = random.Random
    random.seed()


def replace(**methods: object) -> None:
    """In the class, and in the module, which has bound them already."""
    for name, method in methods.items():
        setattr(random.Random, name, method)
        if hasattr(random, name):
            setattr(random, name, getattr(vars(random)["_inst"], name))


def call_site() -> int:
    frame, site = sys._getframe(3), 0
    for _ in range(MOST_FRAMES):
        if frame.f_back is None or frame.f_globals is globals():
            break
        site = hash((site, frame.f_code.co_firstlineno, frame.f_lasti))
        frame = frame.f_back
    return site % WORD


def record(words: "list[int]") -> None:
    plans = {}
    while words:
        site, length, _ = words[:3]
        plans[site], words = iter(words[3 : 3 + length]), words[3 + length :]
    drawn = array.array("Q")
    own_bits, own_float = random.Random.getrandbits, random.Random.random

    def draw(own: int, size: int) -> int:
        if size > WORD or len(drawn) >= 3 * MOST_DRAWS:
            return own
        site = call_site()
        value = next(plans.get(site, iter(())), own) % size
        drawn.extend((site, value, size - 1))
        return value

    def below(self: random.Random, size: int) -> int:
        own = size
        while own >= size > 0:
            own = own_bits(self, size.bit_length())
        return size and draw(own, size)

    def bits(self: random.Random, count: int) -> int:
        return draw(own_bits(self, count), 1 << count)

    def fraction(self: random.Random) -> float:
        return draw(int(own_float(self) * FLOAT_STEPS), FLOAT_STEPS) / FLOAT_STEPS

    replace(_randbelow=below, getrandbits=bits, random=fraction)
    output = os.fdopen(os.dup(1), "wb")

    @atexit.register
    def write_draws() -> None:
        with output:
            output.write(b"\0knight's draws\0" + array.array("Q", [len(drawn) // 3]).tobytes())
            output.write(drawn.tobytes())


request = array.array("Q", sys.stdin.buffer.read()).tolist()
if request:
    if request[0] & REPLACES:
        replace_seeds(request[1])
    if request[0] & RECORDS:
        record(request[2:])

path = os.path.join(os.path.dirname(__file__), "knight_generator.py")
with open(path, "rb") as source:
    program = compile(source.read(), path, "exec", dont_inherit=True)
own_module = sys.modules["__main__"]
sys.modules["__main__"] = type(sys)("__main__")
vars(sys.modules["__main__"])["__file__"] = path
exec(program, vars(sys.modules["__main__"]))  # noqa: S102 - running it is the job
