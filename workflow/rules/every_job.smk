# What holds for all rules without their saying so, and what happens before and after the jobs.

import compileall

from snakemake.io import IOFile
from snakemake.resources import Resources

from moodcourse.jobs.digest import PACKAGE
from moodcourse.jobs.leftovers import find_leftovers, retire
from moodcourse.jobs.logs import reasons_for_failure
from moodcourse.jobs.resources import memory_mb, priority, runtime_minutes

JOB_RULES = [each for each in workflow.rules if each.script and each.module_globals is globals()]


def standard_resources(step):
    return {
        "mem_mb": lambda wildcards, input, attempt: memory_mb(step, input.size_mb) * attempt,
        "runtime": lambda wildcards, attempt: runtime_minutes(step) * attempt,
    }


for each in JOB_RULES:
    # A rule's own `resources` win over the standard ones, and `--set-resources` wins over both.
    own = each.ruleinfo.resources[1] if each.ruleinfo.resources else {}
    for resources in (standard_resources(Path(each.script).stem), own):
        each.resources.update(Resources.from_mapping(resources))
    each.resources.update(workflow.resource_settings._parsed_overwrite_resources.get(each.name, {}))
    each.priority = each.priority or priority(Path(each.script).stem)
    if not each.input:
        each.input_modifier = each.output_modifier
        each.set_input(RECORDS_BEGIN)


def planned_files():
    return {str(path) for job in workflow.dag.jobs for path in (*job.input, *job.output)}


def lift_default_rate_limit():
    """It is meant for clusters. Its timers pile up with every job, waking the scheduler and delaying the exit."""
    limit = workflow.scheduler.job_rate_limiter
    if workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def before_jobs():
    lift_default_rate_limit()
    # Where PYTHONDONTWRITEBYTECODE is set, each job would compile the library again.
    compileall.compile_dir(PACKAGE, quiet=2)
    # The record would vouch for results that are about to change. It is written again when all of them are up to date.
    if {str(path) for job in workflow.dag.needrun_jobs() for path in job.output}.intersection(RESULTS):
        for path in TARGETS["provenance"]:
            if written_by_us(path):
                Path(path).unlink(missing_ok=True)


def written_by_us(path):
    return workflow.persistence.rule(IOFile(path, rule=JOB_RULES[0])) in {each.name for each in JOB_RULES}


def after_success():
    planned = planned_files()
    wanted = planned.union(RESULTS, SECTIONS, *map(users_files, PROJECT.datasets))
    folders = [Path(section).parents[1] for section in SECTIONS]
    leftovers = find_leftovers(folders, wanted, complete=planned.issuperset(RESULTS))
    if ours := [path for path in leftovers if written_by_us(str(path))]:
        print(f"\nResults that the config no longer asks for were moved to {retire(ours)}\n", file=sys.stderr)


def after_error():
    for reason in reasons_for_failure("logs", STARTED):
        print(f"\n{reason}\n", file=sys.stderr)


def add_handler(event, handler):
    """`onstart` and its kin are ignored in a module. A handler that the main Snakefile has set by now is kept."""
    earlier = getattr(workflow, f"_{event}")
    setattr(workflow, f"_{event}", lambda log: (handler(), earlier(log)))


add_handler("onstart", before_jobs)
add_handler("onsuccess", after_success)
add_handler("onerror", after_error)
