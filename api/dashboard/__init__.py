"""The operator's web pages. They hold no rules: each calls the service as the signed-in key."""
