"""Rules on a raw table: a few conditions on its own columns, in one of three shapes."""
