# A rule for each key of TARGETS and for each analysis, and what happens before and after the jobs.
import compileall

from moodcourse.jobs.digest import PACKAGE
from moodcourse.jobs.leftovers import add_to_manifest, retire_leftovers
from moodcourse.jobs.logs import reasons_for_failure

# Every result, with the folders that hold what lies between the jobs.
PLANNED = [*RESULTS, *(str(Path(section).parent) for section in SECTIONS)]
PLANNED += [f"results/datasets/{name}/simulated" for name in PROJECT.cohorts]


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


onstart:
    # Where PYTHONDONTWRITEBYTECODE is set, each job would compile the library again.
    compileall.compile_dir(PACKAGE, quiet=2)
    add_to_manifest(PLANNED)


onsuccess:
    if folder := retire_leftovers([*PLANNED, *(path for name in PROJECT.datasets for path in users_files(name))]):
        print(f"\nResults that the config no longer asks for were moved to {folder}\n", file=sys.stderr)


onerror:
    for reason in reasons_for_failure("logs", STARTED):
        print(f"\n{reason}\n", file=sys.stderr)