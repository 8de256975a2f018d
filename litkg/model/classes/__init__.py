"""Classes for papers that have none, from JMOI and a vote of similar papers."""
