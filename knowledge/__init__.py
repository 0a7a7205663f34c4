"""From Claims to a graph of entities."""
