"""From the simulator's events to findings, counters and logs. `pipeline.analyse` is the way in."""
