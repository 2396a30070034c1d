"""One observer for each kind of mistake that a single run can show."""
