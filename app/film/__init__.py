"""Runs as frames: what is drawn and said at every step, free of any drawing library."""
