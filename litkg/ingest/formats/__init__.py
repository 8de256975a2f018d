"""Readers tell a file's format from its content and yield its fields as they are. They clean nothing."""
