"""Bring a user's files into a project. They are copied in; the originals are never written."""
