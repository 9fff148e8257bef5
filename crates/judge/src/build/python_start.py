# Runs before a solution, under `python -S`. Setting up site-packages can take longer than the
# solution itself, so that waits until an import needs it.


def prepare(solution: bytes) -> object:
    import builtins
    import marshal
    import sys

    class LateSite:
        is_done = False

        def find_spec(self, name: str, path: object = None, target: object = None) -> None:
            if not self.is_done:
                self.is_done = True
                import site

                site.main()

    # The finder after it looks again, now with site-packages on the path.
    sys.meta_path += [LateSite(), sys.meta_path[-1]]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    return marshal.loads(solution)
