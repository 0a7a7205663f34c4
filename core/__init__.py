"""The shared vocabulary: types, settings and errors."""
