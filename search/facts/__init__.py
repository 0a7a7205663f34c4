"""Answers from typed facts: a module for each kind of question."""
