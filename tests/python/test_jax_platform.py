"""The platform hloref under JAX. The checks in tests/jax need a process with its own devices."""

import os
import subprocess
import sys
from pathlib import Path

CHECKS = Path(__file__).parent.parent / "jax"


def python(*arguments, **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("JAX_")} | variables
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


def test_the_platform_on_four_devices():
    run = python(
        *["-m", "pytest", "-q", "-p", "no:cacheprovider", CHECKS / "platform_checks.py"],
        JAX_PLATFORMS="hloref,cpu",
        JAX_NUM_CPU_DEVICES="4",
        HLOREF_DEVICES="4",
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_it_is_there_but_never_the_default():
    run = python("-c", "import jax; print(jax.default_backend(), jax.devices('hloref'))")
    assert (run.stdout, run.stderr) == ("cpu [HlorefDevice(id=0)]\n", "")


def test_a_wrong_number_of_devices_is_named():
    run = python("-c", "import jax; jax.devices()", JAX_PLATFORMS="hloref", HLOREF_DEVICES="many")
    assert "HLOREF_DEVICES: expected a whole number" in run.stderr


def test_a_jax_without_a_private_name_is_refused():
    script = """
import jax
from jax._src.interpreters import mlir
del mlir._platforms_with_donation
jax.devices()"""
    run = python("-c", script, JAX_PLATFORMS="hloref")
    assert "cannot work with JAX" in run.stderr and "_platforms_with_donation" in run.stderr
