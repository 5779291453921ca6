"""What a workflow needs to run library code as jobs: digests, logs, resources and records."""
