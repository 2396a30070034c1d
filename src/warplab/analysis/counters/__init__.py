"""What a launch cost: requests, sectors, bank conflicts and lanes."""
