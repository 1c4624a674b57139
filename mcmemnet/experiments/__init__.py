"""Many runs at once: sweeps, and the report on the paper."""
