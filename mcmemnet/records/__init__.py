"""The rows of tables, workbooks and JSON files, which may hold questions or documents.

A new format of question files is a module here that yields a `Record` for each row, called from
`file_kinds`.
"""
