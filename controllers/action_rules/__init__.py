"""Vardy's action rules: `design` puts together its kernel, its notation and its export."""
