"""Text for every other package: spelling, segmentation, TF-IDF and tables for a terminal."""
