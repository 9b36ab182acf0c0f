"""One renderer lays out every lesson."""
