"""Two runs side by side: where they first part, and which change is to blame."""
