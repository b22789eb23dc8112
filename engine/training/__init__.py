"""From a project to what a model learns from, and a model on disk. Steps that train, map or test share it."""
