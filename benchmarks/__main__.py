"""Print one table of every benchmark, or of those named: `make benchmark ARGS=mixed_model`."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

available = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "suites")])]
print("| Work | Input | Ours | Peer | Ratio | Agreement |\n|---|---|---|---|---|---|")
for name in sys.argv[1:] or available:
    suite = import_module(f"benchmarks.suites.{name}")
    with threadpool_limits(1):
        for row in suite.measure():
            print(row, flush=True)
