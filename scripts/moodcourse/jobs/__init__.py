"""What a workflow needs to run library code as jobs: code digests and logs."""
