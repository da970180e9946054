"""Text in, statements out: tokenizing, tagging, clauses, matching and suggesting."""
