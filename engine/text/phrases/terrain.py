from engine.text.messages import phrase

STREAM = phrase("terrain.stream", "Stream")
WINDOWS_FITTED = phrase(
    "terrain.windows_fitted",
    "To suit cells of {cell:.4g} m, the windows are {small:,.0f}, {medium:,.0f} and {large:,.0f} m wide.",
)
SMALLEST_UNIT_RAISED = phrase(
    "terrain.smallest_unit_raised", "To suit cells of {cell:.4g} m, the smallest unit is {size:,.2f} ha."
)
