"""Shows what a run gave: the result, exports, gates and the page."""
