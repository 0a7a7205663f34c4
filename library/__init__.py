"""The source library: pages and books, kept in one SQLite file and read by section."""
