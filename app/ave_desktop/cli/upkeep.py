"""Commands about the installation. They open no library."""

import json
import shutil
import textwrap
from argparse import Namespace
from pathlib import Path

from ave_desktop.cli.commands import Commands, add_family, add_plain_command
from ave_desktop.cli.output import complain, reporting, safe, show_one
from ave_desktop.core.diagnosis import Finding, Health, verdict
from ave_desktop.services.libraries import library_folder
from ave_desktop.services.model_folders import Stocked, fetch_models, install_models
lazy from ave_desktop.services.doctor.examine import checks, examine


def add_commands(commands: Commands) -> None:
    summary = "Check the device, decoders, player, models and library, and name the remedies"
    add_plain_command(commands, "doctor", summary, _doctor)

    models = add_family(
        commands, "models", "Get the pretrained models ahead, or take them to a machine with no network"
    )
    summary = "Download the models now. With DIR, also copy them there, for `models install` on another machine"
    add_plain_command(models, "fetch", summary, _fetch).add_argument("folder", metavar="DIR", nargs="?", type=Path)
    summary = "Check and install the models in a folder that `models fetch` filled"
    add_plain_command(models, "install", summary, _install).add_argument("folder", metavar="DIR", type=Path)


def _doctor(options: Namespace) -> int:
    with reporting() as report:
        findings = list(examine(checks(library_folder(options.library), options.device), report))
    if options.json:
        print(json.dumps([finding._asdict() for finding in findings]))
    else:
        print("\n".join(line for finding in findings for line in _lines(finding)))
    faulty = dict.fromkeys(finding.area for finding in findings if finding.health is Health.FAULT)
    complain(verdict(findings) + (f" See: {', '.join(faulty)}." if faulty else ""))
    return 1 if faulty else 0


def _lines(finding: Finding) -> list[str]:
    """A remedy isn't wrapped, so that its command can be copied."""
    head = f"{finding.area:<10}{finding.health.upper() if finding.health is Health.FAULT else finding.health:<7}"
    margin, width = " " * len(head), max(shutil.get_terminal_size((200, 0)).columns, 60)
    wrapper = textwrap.TextWrapper(width, head, margin, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(safe(finding.detail)) + ([f"{margin}> {safe(finding.remedy)}"] if finding.remedy else [])


def _fetch(options: Namespace) -> None:
    with reporting() as report:
        stocked = fetch_models(options.folder, report)
    _show_stocked(options, stocked)


def _install(options: Namespace) -> None:
    with reporting() as report:
        stocked = install_models(options.folder, report)
    _show_stocked(options, stocked)


def _show_stocked(options: Namespace, stocked: Stocked) -> None:
    show_one(options, {"folder": str(stocked.folder), "models": stocked.models}, str(stocked))
