"""What PCA, MCA and their linear relatives call for large tables, batches and supplementary columns."""
