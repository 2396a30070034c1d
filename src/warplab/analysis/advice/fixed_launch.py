"""Findings for a reader who wrote the kernel but not its launch, as in an exercise."""

from dataclasses import replace

from warplab.findings import Finding

FIXED_LAUNCH = "fixed_launch"
"""The field of a finding whose advice changes the launch. It holds a message whose advice changes only the kernel."""


def for_fixed_launch(finding: Finding) -> Finding:
    return replace(finding, message=str(finding.fields.get(FIXED_LAUNCH, finding.message)))
