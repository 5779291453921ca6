"""The rules of the architecture, so that a new analysis cannot forget one."""

import ast
import re
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml

from moodcourse.errors import Refusal
from moodcourse.jobs.digest import PACKAGE, refuse_stale_installation, used_by
from support.data import ROOT
from support.project import RULES, Project

BASE = {"version", "compiled", "errors", "arrays", "seeds", "progress", "config", "data"}
ENGINES = {"trajectory", "lasso", "evaluation", "reporting"}


@pytest.mark.parametrize("name", RULES)
def test_every_rule_has_an_environment_a_log_and_the_digest_of_its_script(name):
    assert "conda:\n        ENVIRONMENT" in RULES[name]
    assert f'"logs/{name}' in RULES[name]
    assert re.search(rf'params:\n +settings=settings\(\s*"{name}"', RULES[name])
    assert f'"../../scripts/{name}.py"' in RULES[name]


def test_every_script_has_a_rule_and_takes_its_settings_from_params():
    scripts = {path.stem: path.read_text() for path in (ROOT / "scripts").glob("*.py")}
    assert set(scripts) == set(RULES)
    assert not [name for name, text in scripts.items() if "snakemake.config" in text]


def test_every_job_has_a_first_input_and_resources_that_the_user_can_set(tmp_path):
    demonstration = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    plan = Project(tmp_path, demonstration).run("--dry-run", "--set-resources", "place_points:mem_mb=1234")
    jobs = dict(re.findall(r"^(?:rule|checkpoint) (\w+):\n((?:    .*\n)+)", plan, re.MULTILINE))
    assert "mem_mb=1234" in jobs["place_points"]
    for name in jobs.keys() & RULES.keys():
        assert all(part in jobs[name] for part in ("input: ", "mem_mb=", "runtime=")), name


def test_the_digest_follows_every_import_that_the_parser_finds():
    for file in (ROOT / "scripts").rglob("*.py"):
        names = []
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        paths = {ROOT / "scripts" / f"{name.replace('.', '/')}.py" for name in names if name.startswith("moodcourse.")}
        assert {path for path in used_by(file) if path.suffix == ".py"} == set(filter(Path.is_file, paths)), file


def test_no_job_reads_parquet_in_the_way_that_can_abort_it():
    assert not [path for path in (ROOT / "scripts").rglob("*.py") if "pd.read_parquet" in path.read_text()]


def test_imports_run_one_way():
    for file in PACKAGE.rglob("*.py"):
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        modules = [
            node.module.split(".") for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.ImportFrom)
        ]
        assert not [module for module in modules if module[0] == "snakemake"], file
        used = {module[1] for module in modules if module[0] == "moodcourse" and len(module) > 1}
        if layer in BASE | ENGINES:
            assert used <= (BASE if layer in BASE else BASE | ENGINES), file


def test_the_pins_hold_the_versions_that_the_environment_names():
    pins = (ROOT / "envs/moodcourse.linux-64.pin.txt").read_text()
    for dependency in yaml.safe_load((ROOT / "envs/moodcourse.yaml").read_text())["dependencies"]:
        assert f"conda-forge::{dependency}=" in pins


def test_conda_and_pip_pin_every_dependency_alike():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    conda = (ROOT / "envs/moodcourse.yaml").read_text().replace("-base=", "=")
    pip = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "envs/requirements.txt").read_text(), re.MULTILINE))
    for name in {re.match(r"[\w-]+", entry)[0] for entry in listed} - {"snakemake"}:
        assert f"- {name}={'' if name == 'pyreadstat' else pip[name]}" in conda, f"run `make pins` for {name}"


def test_the_slurm_profile_keeps_the_default_settings():
    default, slurm = (
        yaml.safe_load((ROOT / "workflow/profiles" / name / "config.yaml").read_text()) for name in ("default", "slurm")
    )
    assert slurm | default == slurm


def test_an_installed_copy_is_refused_only_when_it_differs(tmp_path):
    for copy in ("same", "edited"):
        shutil.copytree(PACKAGE, tmp_path / copy / "moodcourse", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "edited/moodcourse/seeds.py").write_text("")
    refuse_stale_installation([str(tmp_path / "same")])
    with pytest.raises(Refusal, match="pip uninstall"):
        refuse_stale_installation([str(tmp_path / "edited")])
