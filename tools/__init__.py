"""What maintainers run to remake the outputs, diagrams, notebooks and slides of the course."""
