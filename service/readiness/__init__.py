"""A site's readiness score."""
