"""The one training loop, and the recipes that are run through it."""
