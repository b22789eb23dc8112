"""What stands in a cell that has no value. Compare in lower case."""

ERROR_CELLS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})
BLANKS = ERROR_CELLS | {"", "-", "?", "na", "n/a", "n.a.", "nan", "null", "<null>", "none"}
