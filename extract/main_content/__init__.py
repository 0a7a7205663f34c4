"""Telling a lone page's own text from what surrounds it."""

import warnings

# Importing trafilatura makes urllib3 warn about a kind of proxy that we never use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
