"""What sweeps and reports share: training many runs, and writing their pages and tables."""
