"""Reads the user's own rules: a thesaurus, institutions, a taxonomy and a dictionary."""
