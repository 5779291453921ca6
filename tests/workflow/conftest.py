import subprocess

import pytest

from support.project import EVERY_RULE, EVERY_TARGET, Project, copy_of_source


@pytest.fixture(scope="session")
def every_rule(tmp_path_factory):
    """A finished run of every rule, from the checkout on two cores. A test that would change it takes a copy."""
    project = Project(tmp_path_factory.mktemp("every rule"), EVERY_RULE)
    project.run(*EVERY_TARGET, cores=2)
    return project


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The source as it is now, committed and tagged v0."""
    folder = copy_of_source(tmp_path_factory.mktemp("repository"))
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=Test"], ["tag", "v0"]):
        subprocess.run([*git, *arguments], check=True)
    return folder
