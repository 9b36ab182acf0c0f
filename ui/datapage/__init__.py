"""The Data page, and what it takes to turn a visitor's file into an experiment."""
