"""The use cases. Every door leads here."""
