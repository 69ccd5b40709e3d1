"""The choices: bandwidths, bandwidth matrices, and maps."""
