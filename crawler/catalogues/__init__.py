"""Shop platforms' own product listings. Each platform is one file, named in `platforms`."""
