"""Functions that judge a table or a fit: what axes mean, how many to keep, and which method does best."""
