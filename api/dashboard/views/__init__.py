"""Each module here has a `router`, whose pages join the dashboard."""
