"""One self-contained HTML page of what has been learned."""
