"""Language models in a recorded run: the facts, and the rounds, pairs and stages they form."""
