"""What makes descent fast and replayable."""
