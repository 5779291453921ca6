"""Who follows which course of depression, does the grouping hold, and can it be told early?"""

__version__ = "0.1.0"
