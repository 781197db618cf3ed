"""A class's records: what was handed in, the marks for it, and all that is made from them."""
