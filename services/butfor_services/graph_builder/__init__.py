"""A document's verdicts -> its graph and root causes."""
