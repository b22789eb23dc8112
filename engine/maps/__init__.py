"""What every map has, however it was made: its ground, zones, layers, words, tests and warnings."""
