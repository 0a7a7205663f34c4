"""The OAuth protocol, on the `mcp` package's handlers."""
