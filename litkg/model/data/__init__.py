"""The corpus that models learn from, and its split into visible and hidden edges."""
