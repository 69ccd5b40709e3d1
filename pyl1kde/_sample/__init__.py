"""The data in sorted, binned and spread forms, and the reading of their ties."""
