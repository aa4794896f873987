"""The lab: `stubs` is what a student gets, `exercises` what is asked, `marking` the way in."""
