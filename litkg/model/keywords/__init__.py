"""Predicts the keywords that a paper's authors would choose."""
