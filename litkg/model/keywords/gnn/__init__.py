"""The graph model of keywords: an R-GCN encoder with a decoder, its sampling, training and scoring."""
