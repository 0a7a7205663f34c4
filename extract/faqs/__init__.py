"""Finding questions and their answers in what a visitor sees."""
