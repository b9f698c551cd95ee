"""The Elman network: `design` puts together its kernel, its notation and its export."""
