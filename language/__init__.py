"""Lexicons, and reading numbers, money and durations."""
