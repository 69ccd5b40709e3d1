"""One fit: the plan of all its choices, how it is made, and its check against the rows."""
