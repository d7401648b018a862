"""Speed beside the peers, and through each of our own interfaces."""
