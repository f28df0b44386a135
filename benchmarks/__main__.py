"""`python -m benchmarks [NAME [ARGUMENT]]`. Without a name, it runs the three that time the product against peers."""

import importlib
import sys

if __name__ == "__main__":
    for name in sys.argv[1:2] or ["library", "page", "logs"]:
        importlib.import_module(f"benchmarks.{name}").main(*sys.argv[2:])
        print()
