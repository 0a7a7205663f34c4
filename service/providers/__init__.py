"""Optional models. The product works without any."""
