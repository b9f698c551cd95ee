"""Playing episodes in bulk, on threads or on a cluster, and scoring an agent by them."""
