"""What happens to a batch of reviews, and the rolling table that it feeds."""
