"""Whether a reply is a page of its own, a copy, or a failure in disguise."""
