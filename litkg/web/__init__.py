"""`litkg serve`: the pages and the HTTP API."""
