"""From the files users have to harmonised visits, subjects and relapse times."""
