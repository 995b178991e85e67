"""What a model sees of a row: its words, their meaning, its columns, and these side by side."""
