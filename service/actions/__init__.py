"""What agents can do with a site, declared once for REST, MCP and the CLI."""
