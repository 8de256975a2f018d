"""Institutions that stand in the graph under several names."""
