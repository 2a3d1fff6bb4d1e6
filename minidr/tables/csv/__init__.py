"""Read and write CSV files. Start at reader.py: layout.py finds the table, and columns.py converts its columns."""
