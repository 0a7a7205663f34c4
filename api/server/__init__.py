"""The HTTP server: the application and its middleware."""
