"""Keys, organisations, rate limits, the audit log and analytics."""
