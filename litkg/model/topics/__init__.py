"""What each paper is about, whether or not its authors chose the word."""
