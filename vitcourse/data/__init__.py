"""Data sets and photos. Images are channels first: (3, H, W), or (B, 3, H, W) in a batch."""
