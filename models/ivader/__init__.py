"""IVADER, after Barik and Misra (2024): a lexicon for each domain, learnt from rated reviews."""
