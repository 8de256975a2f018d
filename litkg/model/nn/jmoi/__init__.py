"""JMOI, the joint embedding of an ontology and its instances (Qin, Li, Chen and Xiao, 2026).

Numbers in brackets are the paper's equations. Every score is a cost: lower is likelier.
"""
