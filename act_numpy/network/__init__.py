"""The pairs composed. Read `repeat` first, then `act`, then `sequence`."""
