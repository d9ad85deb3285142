"""Files and suites -> documents and items."""
