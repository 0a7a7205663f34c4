"""OAuth for MCP: clients, and the grants that people give them."""
