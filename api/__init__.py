"""The doors: CLI, REST, MCP and Python. They hold no rules."""
