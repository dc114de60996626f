"""Reports on the trajectories of a corpus."""
