"""What a site says of itself before its pages are read."""
