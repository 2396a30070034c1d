"""Quizzes on paper: a different sheet for each student, with every answer read from a trace."""
