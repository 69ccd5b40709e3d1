"""What people ask of a fitted distribution."""
