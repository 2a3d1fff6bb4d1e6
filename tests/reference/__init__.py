"""R's numbers. make.R writes the JSON files, with the calls in oracles.R."""
