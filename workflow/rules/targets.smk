# A rule for each key of TARGETS, and one for each analysis.

for name in PROJECT.analyses:
    # No analysis has a dot in its name, so the second form is always free.
    target = f"analysis.{name}" if name in TARGETS or rules.has(name) else name
    TARGETS[target] = [path for path in RESULTS if path.startswith(f"results/analyses/{name}/")]

for target, paths in TARGETS.items():

    rule:
        name:
            target
        input:
            paths,
