"""What a geologist decides by hand: classes, ratings and weights."""
