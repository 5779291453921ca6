"""The stages, one to a job."""
