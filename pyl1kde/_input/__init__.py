"""Checks at the public edge: users' containers and formulas in, clean float arrays out."""
