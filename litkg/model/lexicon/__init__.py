"""The keywords as words: their names, where the papers mention them, and which papers use them."""
