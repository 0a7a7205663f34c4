"""The change feed, history and corrections."""
