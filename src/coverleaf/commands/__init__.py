"""What each subcommand of `coverleaf` does, and the model file that they share."""
