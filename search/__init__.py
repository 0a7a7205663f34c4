"""The index of a site, and answers drawn from it."""
