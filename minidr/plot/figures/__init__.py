"""The public figures, by kind. Each is put together from the pieces in parts/."""
