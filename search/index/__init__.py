"""What is indexed, and the index."""
