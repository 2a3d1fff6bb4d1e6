"""minidr timed beside the fastest peer, through the public API. Run it with `make bench`."""
