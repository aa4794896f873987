"""From the submissions of a class to one column of marks, for worksheets and labs alike."""
