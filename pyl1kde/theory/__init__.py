"""How hard a known density is to estimate: the theory of Wand and Devroye (1993)."""
