"""What the graded cells of a notebook call. It holds no test data and no answers."""
