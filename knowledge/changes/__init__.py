"""The difference of two graphs, and which of it is worth an alert."""
