"""The app. Imports run one way: pages -> ui -> engine."""
