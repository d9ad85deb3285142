"""What many reports' graphs show together: causes that recur, trends, and changes between runs."""
