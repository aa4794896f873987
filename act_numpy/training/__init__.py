"""Training and evaluation. Start reading at `objective`, then `loop`."""
