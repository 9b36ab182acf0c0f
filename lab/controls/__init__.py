"""What the Playground's controls are, and the edit that each makes, as plain data. A page only lays them out."""
