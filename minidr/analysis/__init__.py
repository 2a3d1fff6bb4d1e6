"""Questions put to a table or a fitted model: what the axes mean, how many to keep, and which rows are unusual."""
