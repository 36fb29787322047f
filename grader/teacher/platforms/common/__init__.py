"""What the platforms share: trees of files, tables, dates, and the records that they fill."""
