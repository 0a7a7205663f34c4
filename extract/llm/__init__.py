"""What the optional language model is asked, and how its findings are checked."""
