"""Each module here has a `router`, whose routes join the server."""
