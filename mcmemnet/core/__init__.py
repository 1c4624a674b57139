"""What every other folder uses: the question record, errors, limits, options and files."""
