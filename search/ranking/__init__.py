"""Ranking chunks and passages for a question."""
