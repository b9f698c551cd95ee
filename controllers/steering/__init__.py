"""A network of arrows: `design` puts together its kernel, its notation and its export."""
