"""Read CSV, Excel and Parquet tables as people really save them."""

from fairfold.tables.reading import read_table

__all__ = ["read_table"]
