"""Read and write CSV files. reader.py calls layout.py to find the table, and columns.py to type its columns."""
