"""Runs many turns of a long loop at once, since with few threads NumPy's cost is all in its calls.

Each thread's turn becomes a thread of its own, a *slot*. What the loop carries into each turn is guessed (guesses.py),
and all the slots run one turn together (trial.py). The trial counts only if every turn ended with just what was guessed
for the next, and no turn touched what another wrote (writes.py). Otherwise it is undone. So a bad guess costs time, and
can never change a result or an event.
"""
