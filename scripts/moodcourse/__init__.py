"""Who follows which course of depression, does the grouping hold, and can it be told early?"""
