"""Tests against other libraries. Each is skipped unless `make extras` has installed its library."""
