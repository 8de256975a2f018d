"""Neural building blocks: the R-GCN layer, decoders, JMOI and optimisers."""
