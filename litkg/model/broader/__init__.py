"""A hierarchy of keywords, learnt from their wording and from the papers that use them."""
