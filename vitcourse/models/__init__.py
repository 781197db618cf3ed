"""The models. Axis letters, here and throughout the course:

B batch, C channels, H and W image height and width, P patch side, N patches,
T tokens (N, plus one for CLS), D model width, h heads, d = D / h, L layers, K classes.
"""
