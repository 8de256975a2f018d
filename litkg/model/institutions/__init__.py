"""Predicts the institutions of papers that name none, and the partners with which institutions will publish."""
