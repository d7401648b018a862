"""What one partition of the table remembers, as sorted NumPy arrays that are also its changelog.

Nothing here is updated in place. A batch adds one small sorted run to each store, and runs of like
size are merged now and then, so a review costs the same whatever the number of rows.
"""
