"""What went wrong in a report, as vectors, for sorting root causes and finding those that recur.

`wordings` chooses a report's words, `kinds` tells the kind of fault in a statement, `profiles`
sums those up for the report, and `remembered` keeps the result in a run folder.
"""
