"""The agentlayer command."""
