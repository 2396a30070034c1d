"""The next step for a diagnostic, chosen by its code, whichever compiler found it."""
