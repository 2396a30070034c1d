"""Each mistake of mistakes.cu is named on its line, and its repair has no finding. One build serves them all."""

from pathlib import Path

import pytest

from warplab.figures import report_html
from warplab.programs.report import page_html
from warplab.programs.running import WholeProgram

SOURCE = Path(__file__).with_name("mistakes.cu")
CASES = {
    "host_pointer": ("host-pointer", "twice is given x, which is a host pointer"),
    "host_pointer_in_struct": ("host-pointer", "add follows a pointer that is a host pointer"),
    "variable_as_pointer": ("host-pointer", "cudaGetSymbolAddress"),
    "device_pointer": ("device-pointer-on-host", "from cudaMalloc on line 39"),
    "late_device_pointer": ("device-pointer-on-host", "cudaMemcpy"),
    "short_host_buffer": ("copy-too-long", "which has 64 bytes. The call takes 256"),
    "short_static_array": ("copy-too-long", "few, which has 252 bytes"),
    "short_local_array": ("copy-too-long", "a local variable"),
    "sum_in_another_stream": ("unordered", "reads 4 bytes that total"),
    "launch_after_free": ("use-after-free", "freed by cudaFree"),
    "read_after_free": ("use-after-free", "freed by cudaFree"),
    "plain_free": ("bad-free", "Use cudaFree"),
    "no_ampersand": ("bad-result-pointer", "with &"),
    "leak": ("leak", "256 bytes"),
    "unchecked_launch": ("block-too-large", "Nothing checked"),
    "checked_launch_gives_up": ("empty-grid", "rounds up"),
    "unchecked_call": ("failed-call", "cudaErrorInvalidDevice"),
    "two_streams": ("unordered", "64 bytes"),
    "non_blocking_stream": ("unordered", "the default stream"),
    "freed_in_another_stream": ("unordered", "cudaFreeAsync"),
    "destroyed_stream": ("bad-handle", "destroyed"),
    "managed_too_early": ("host-does-not-wait", "while twice"),
    "variable_too_early": ("host-does-not-wait", "counter"),
    "refilled_too_early": ("host-does-not-wait", "changes the pinned memory from cudaMallocHost"),
    "lost_output": ("lost-output", "cudaDeviceSynchronize"),
    "never_filled": ("unwritten-global", "cudaMemset"),
    "no_shared_size": ("out-of-bounds", "third value"),
    "in_a_header": ("out-of-bounds", "x[64]"),
    "failed_assert": ("abort", "x[0] > 0"),
    "endless": ("endless-wait", "x"),
    "null_on_host": ("crash", "null pointer"),
    "host_assert": ("crash", "assert"),
    "textures": ("feature", "cudaMallocArray"),
}
WARNINGS = {"leak", "lost_output"}


@pytest.fixture(scope="module")
def program(nvcc):
    with WholeProgram({str(SOURCE): SOURCE.read_text()}) as built:
        yield built


@pytest.mark.parametrize("name", CASES)
def test_a_mistake_is_named_on_its_line(program, name):
    outcome = program.run([name])
    code, words = CASES[name]
    finding = outcome.findings[0]
    assert Path(finding.file).read_text().split("\n")[finding.line - 1].endswith(f"// {name}"), outcome.to_text()
    assert (finding.code, words in finding.message, "cp." in finding.message) == (code, True, False), finding
    assert outcome.succeeded == (name in WARNINGS)


@pytest.mark.parametrize("name", CASES)
def test_its_repair_has_no_finding(program, name):
    outcome = program.run([name, "repaired"])
    assert (outcome.exit_code, outcome.findings) == (0, []), outcome.to_text()
    assert outcome.stdout.endswith("cudaSuccess\n")


@pytest.mark.parametrize("name, status", [("host_pointer", "IllegalAddress"), ("failed_assert", "Assert")])
def test_a_kernels_fault_reaches_the_call_that_waits(program, name, status):
    assert program.run([name]).stdout == f"cudaError{status}\n"


def test_the_host_sees_what_a_kernel_left_in_a_managed_variable(program):
    assert program.run(["variable_too_early", "repaired"]).stdout.startswith("6\n")


def test_a_time_is_never_invented_and_output_stays_text(program):
    outcome = program.run(["times"])
    assert outcome.stdout.startswith("<b>nan\n")
    assert "NaN" in outcome.notes[0]
    assert "&lt;b&gt;nan" in page_html(outcome)


def test_like_launches_fold_into_one(program):
    outcome = program.run(["many_launches"], draw=report_html)
    assert [(group.kernel, group.count) for group in outcome.launches] == [("twice", 30)]
    assert [each.name for each in outcome.order.operations][2:] == ["twice ×30", "wait ×30"]
    assert page_html(outcome).count('aria-label="Trace of twice"') == 1
