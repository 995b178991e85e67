"""The saved model: how it is trained from all rows, its file, and what it says of new rows."""
