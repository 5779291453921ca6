"""The config file: its keys, defaults and checks. Needs pydantic only, so that Snakemake can load it."""
