"""Records of any shape as a table: which columns hold the time, text and sender, and in what unit.

CSV, workbooks, text logs and any crawler's JSON or XML all go through these rules.
"""
