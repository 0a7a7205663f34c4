"""Real parts that tests are built from."""
