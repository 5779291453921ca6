"""Who follows which course of depression, does the grouping hold, and can it be told early?"""

import gc
import sys
from pathlib import Path

# A fifth of a short job would go on searching freshly imported modules for garbage. Its script imports this package
# first, and `jobs.logs.logged` turns the collector on again. Other programs are left alone.
_main, _package = vars(sys.modules["__main__"]), Path(__file__).parent
if "snakemake" in _main and Path(_main.get("__file__", "")).parent in (_package.parent, _package / "bundle/scripts"):
    gc.disable()
