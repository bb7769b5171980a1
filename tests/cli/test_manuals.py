"""The manual, the man pages and the completion against what the programs say and accept."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))
TEMPLATES = ROOT / "resources/install"
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")


def options_in(text):
    return set(re.findall(r"(?<![\w-])(--[a-z][a-z-]+|-[oID])\b", text)) - {"--gres"}


def entries_of(page):
    """The lines that head an entry of a man page."""
    text = (TEMPLATES / page).read_text().replace("\\-", "-")
    return "\n".join(re.findall(r"^\.TP\n\.\w+ (.*)", text, flags=re.M))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def links_of(page):
    """Each link within the project, as its file and its anchor."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose_of(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def usage(cli):
    return cli("--help").stdout


@pytest.fixture(scope="module")
def commands(usage):
    return set(re.findall(r"^  gpuarith-cli (\w+)", usage, flags=re.M))


@pytest.fixture
def complete(bin_dir, tmp_path):
    """What the Tab key offers at the end of a line."""
    if not BASH_COMPLETION.exists():
        pytest.skip("bash-completion is not installed")
    script = f"""
        source {BASH_COMPLETION}; source "$0"; COMP_LINE=$1 COMP_POINT=${{#1}}
        COMP_WORDS=("${{@:2}}") COMP_CWORD=$(($# - 2)); compopt() {{ :; }}
        _gpuarith "$2"; printf '%s\\n' "${{COMPREPLY[@]}}"
    """

    def offer(line):
        words = re.findall(r"[=:]|[^=: ]+|(?<= )$", line)  # as readline splits them
        command = ["bash", "-c", script, TEMPLATES / "completion.bash", line, *words]
        variables = os.environ | {"PATH": f"{bin_dir}:{os.environ['PATH']}"}
        return set(subprocess.check_output(command, text=True, cwd=tmp_path, env=variables).split())

    return offer


def test_every_link_of_the_manual_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in [README, *PAGES]
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken


def test_the_readme_links_every_page():
    assert set(PAGES) <= {target for target, _ in links_of(README)}


def test_the_console_examples_print_what_the_manual_shows(bin_dir, tmp_path):
    text = "".join(page.read_text() for page in PAGES)
    blocks = "".join(re.findall(r"^```console\n(.*?)^```", text, flags=re.M | re.S))
    examples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", blocks, flags=re.M)
    assert examples
    variables = os.environ | {"PATH": f"{bin_dir}:{os.environ['PATH']}"}
    for command, shown in examples:
        script = ["sh", "-c", f"exec 2>&1; {command}"]
        done = subprocess.run(
            script, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env=variables, check=False
        )
        assert done.stdout == shown, command


def test_the_man_page_has_the_commands_and_options_of_the_help(usage, commands):
    entries = entries_of("gpuarith-cli.1")
    assert options_in(entries) == options_in(usage) | {"--help", "--version"}
    assert set(re.findall(r"^[a-z]+(?= |$)", entries, flags=re.M)) == commands


def test_completion_offers_what_each_command_accepts(cli, usage, commands, complete):
    assert complete("gpuarith-cli ") == commands | {"--help", "--version"}
    for command in commands - {"lessons", "operations"}:
        accepted = {
            option
            for option in options_in(usage)
            if "belongs to" not in cli(command, option, "1", "--no-such-option").stderr
        }
        if command != "kernel":
            accepted -= {"-I", "-D"}  # elsewhere these are expressions
        assert complete(f"gpuarith-cli {command} -") == accepted | {"--help"}, command


def test_the_windows_page_and_completion_follow_its_help(bin_dir, complete):
    if not (bin_dir / "gpuarith").exists():
        pytest.skip("This build is headless")
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    usage = subprocess.check_output([bin_dir / "gpuarith", "--help"], text=True, env=variables)
    assert options_in(entries_of("gpuarith.1")) == options_in(usage) == complete("gpuarith -")
    tabs = re.search(r"picture: (.*?);", usage, flags=re.S)[1]
    assert complete("gpuarith --tab ") == set(re.findall(r"\w+", tabs)) - {"or"}


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("run A A=da", {"data.csv"}),
        ("run A --dtype fl", {"float16", "float32", "float64"}),
        ("run A --dtype=i", {"int32", "int64"}),
        ("run A --seed ", set()),
        ("compare A --devices cpu,cu", {"cpu,cuda:0"}),
        ("doctor --device cuda:", {"0"}),
        ("kernel --lesson vec", {"vector-add"}),
    ],
)
def test_values_and_files_are_completed(complete, tmp_path, line, offered):
    (tmp_path / "data.csv").touch()
    assert complete(f"gpuarith-cli {line}") == offered
