"""`descent-lab publish`: writes the static site, whose own code is in lab/site."""
