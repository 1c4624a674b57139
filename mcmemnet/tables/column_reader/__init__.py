"""The column reader: the paper's memory network, with a query that is learned for each column.

Start at `reader.py`. `learner.py` says what the learner of a kind of column does.
"""
