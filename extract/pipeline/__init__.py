"""From a parsed page to its type, sections and claims."""
