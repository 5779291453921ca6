# A rule for each key of TARGETS, and one for each analysis.


def add_target(target, paths):

    rule:
        name:
            target
        input:
            paths,


for target, paths in TARGETS.items():
    add_target(target, paths)

for name in PROJECT.analyses:
    # No analysis has a dot in its name, so the second form is always free.
    add_target(
        f"analysis.{name}" if rules.has(name) else name,
        [path for path in RESULTS if path.startswith(f"results/analyses/{name}/")],
    )
