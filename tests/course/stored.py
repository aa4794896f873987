"""What users have stored with each release, all of which must still open."""

from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
