"""What a course needs on top of the library: the standard checks, the demo and the exercises."""
