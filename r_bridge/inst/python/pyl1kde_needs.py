"""Which needs, such as "numpy>=2.0", this Python does not meet. It runs on any Python 3."""

import re
import sys


def unmet(needs):
    return [need for need in needs if not _is_met(*need.split(">="))]


def _is_met(name, least):
    try:
        from importlib.metadata import version

        found = sys.version if name == "python" else version(name)
    except ImportError:
        return False
    return _numbers(found) >= _numbers(least)


def _numbers(version):
    return [int(part) for part in re.findall(r"\d+", version)]


if __name__ == "__main__":
    sys.exit(len(unmet(sys.argv[1:])))
