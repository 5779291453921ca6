"""From Arrow to pandas: the Parquet files that jobs pass to each other, and columns of text."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet


def read_frame(path: str | Path) -> pd.DataFrame:
    # pandas.read_parquet lends a Python file to Arrow's threads, and one that still holds it at exit aborts the job.
    return parquet.ParquetFile(str(path)).read(use_threads=False).to_pandas(use_threads=False)


def as_categories(texts: pa.ChunkedArray) -> pd.Categorical:
    """With one dictionary for all chunks: merging one for each takes longer the more IDs there are."""
    chunks = texts.dictionary_encode().chunks or [pa.array([], pa.string()).dictionary_encode()]
    codes = pa.concat_arrays([chunk.indices for chunk in chunks]).fill_null(-1)
    return pd.Categorical.from_codes(codes.to_numpy(), chunks[-1].dictionary.to_numpy(zero_copy_only=False))
