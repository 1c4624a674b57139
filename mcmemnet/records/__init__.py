"""The rows of tables, workbooks and JSON files, which may hold questions or documents."""
