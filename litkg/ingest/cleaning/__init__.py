"""Turns a record's raw values into clean dates, authors, affiliations, keywords and classes."""
