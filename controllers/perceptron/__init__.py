"""Parker and Parker's perceptron: `design` puts together its kernel, its notation and its export."""
