"""The goals that the project set itself, each beside what a run measured."""
