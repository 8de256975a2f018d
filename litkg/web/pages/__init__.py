"""The pages, which the server renders."""
