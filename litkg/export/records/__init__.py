"""Writes papers as records for reference managers and bibliometric tools, with a file for each format."""
