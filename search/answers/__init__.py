"""Answers from typed facts or quoted passages, and their receipts."""
