"""What a step is, its settings, the kinds of item, and how steps are run."""
