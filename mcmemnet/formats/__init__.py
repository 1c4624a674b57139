"""Files to Question records, one module a format."""
