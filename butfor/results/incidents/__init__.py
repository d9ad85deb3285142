"""What an analyst gets from an `identify` run: the review, its exports and its page."""

from butfor.results.incidents.reviews import Review, review

__all__ = ["Review", "review"]
