"""Decides which records are one paper, and which mentions of a name are one author."""
