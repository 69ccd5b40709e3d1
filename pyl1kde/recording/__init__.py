"""What tied values say about how the data were recorded."""
