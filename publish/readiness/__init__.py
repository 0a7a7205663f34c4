"""The readiness score: pure checks over one revision, a file for each group."""
