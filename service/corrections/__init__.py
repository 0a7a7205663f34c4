"""What an owner does to finish the job: review, correct, add and answer."""
