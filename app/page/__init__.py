"""The served page: its controls, and each visitor's state."""
