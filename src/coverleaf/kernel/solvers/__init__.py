"""The two ways to minimise the objective, each with its criterion, and the choice between them."""
