"""The Compare page: races, and the map of rates."""
