"""python -m bench.races [ROUNDS], from tests/: forced races against each kind of writer, and kills in mid-save."""

import sys
import tempfile

from support.racing import STYLES, kills, race


def main():
    rounds, failed = int(sys.argv[1]) if sys.argv[1:] else 5000, False
    with tempfile.TemporaryDirectory() as folder:
        for style in STYLES:
            lost, damaged, met = race(folder, style, rounds)
            print(
                f"{style:9} {rounds} races: {lost} updates lost, {damaged} files damaged; {met} writes merged in mid-save",
                flush=True,
            )
            failed |= bool(lost or damaged)
        torn = kills(folder, 200)
        print(f"200 kills during a save: {torn} files torn")
    return failed or bool(torn)


if __name__ == "__main__":
    sys.exit(main())
