"""Read the Parquet files that jobs pass to each other."""

from pathlib import Path

import pandas as pd
from pyarrow import parquet


def read_frame(path: str | Path) -> pd.DataFrame:
    # pandas.read_parquet lends a Python file to Arrow's threads, and one that still holds it at exit aborts the job.
    return parquet.ParquetFile(str(path)).read(use_threads=False).to_pandas(use_threads=False)
