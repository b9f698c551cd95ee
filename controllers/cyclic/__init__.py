"""Parker and Bryant's cyclic programs: `design` puts together its kernel, its notation and its export."""
