"""Ranking measures, and the figures that a run stores."""
