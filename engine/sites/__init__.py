"""Is this plot safe? What the zoning says of a place, a plot, a list of them, or a road."""
