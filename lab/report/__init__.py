"""A run or a race as one HTML file that plays offline and prints well."""
