"""The hybrid feature vector: n-grams, lexicons, emoticons and aspect categories."""
