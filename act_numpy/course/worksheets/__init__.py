"""One step of ACT with pen and paper: its trace, and worksheets with their marks."""
