"""Facts to a DGL snapshot with id tables and segmented text."""
