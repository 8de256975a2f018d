"""Link prediction on plain triples of head, relation and tail: an R-GCN with either decoder, or JMOI."""
