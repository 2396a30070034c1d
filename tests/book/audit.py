"""Runs inside each notebook's kernel, as its PYTHONSTARTUP, while the chapters run on the simulator.

It notes every source that a cell hands to CuPy, every trace and finding, and each kernel's first plain launch, which
it traces too. The tests then judge the book's kernels, and replay them on a card, without running the notebooks again.
"""


def start_audit():
    import os
    import pickle
    from pathlib import Path

    from IPython import get_ipython

    from warplab import KernelError, tracing
    from warplab.analysis.binding.launch import ArrayArgument
    from warplab.analysis.pipeline import analyse
    from warplab.runtime import launches
    from warplab.standin import kernels

    folder = Path(os.environ["WARPLAB_AUDIT"])
    folder.mkdir(parents=True, exist_ok=True)
    cell = {"source": ""}
    get_ipython().events.register("pre_run_cell", lambda info: cell.update(source=info.raw_cell))
    replayable = set()

    def note(kind, **facts):
        if not cell["source"].startswith("%%exercise"):
            with open(folder / f"{os.getpid()}.pickle", "ab") as file:
                pickle.dump({"kind": kind, "cell": cell["source"], **facts}, file)

    def note_findings(findings):
        if findings:
            note("findings", first=str(findings[0]))

    def program_of(module):
        return (module.source, module.unit.options, module.unit.name_expressions)

    def inputs_of(bound):
        """All that a card needs to repeat the launch."""
        allocations = list(dict.fromkeys(array.allocation for array in bound.arrays))
        arguments = [
            (allocations.index(value.allocation), value.offset) if isinstance(value, ArrayArgument) else raw
            for value, raw in zip(bound.values, bound.launch.params, strict=True)
        ]
        program = bound.module.optimised
        symbols = [name for name in bound.module.variables if name in program.variables]
        return {
            "shape": (bound.launch.grid, bound.launch.block, bound.launch.shared_mem),
            "allocations": [allocation.data.tobytes() for allocation in allocations],
            "arguments": arguments,
            "variables": {
                name: bound.variables.allocation(program, name).data.tobytes()
                for name in symbols
                if program.variables[name].space != "shared"
            },
        }

    def noted_analysis(bound, traced=True, **options):
        key = (program_of(bound.module), bound.signature.entry)
        facts = {"program": key[0], "entry": key[1], "kernel": bound.signature.name, "traced": traced}
        try:
            analysis = analyse(bound, **options)
        except KernelError as error:
            note("launch", **facts, errors=[str(error)], inputs=None)
            raise
        note_findings(analysis.findings)
        errors = [str(finding) for finding in analysis.findings if finding.severity == "error"]
        is_first = not errors and key not in replayable
        note(
            "launch",
            **facts,
            errors=errors,
            inputs=inputs_of(bound) if is_first else None,
        )
        if is_first:
            replayable.add(key)
        return analysis

    launch, make_source = launches.launch, kernels._Source.__init__
    launched = set()

    def noted_launch(bound, queue):
        key = (program_of(bound.module), bound.signature.entry)
        if key not in launched:
            launched.add(key)
            noted_analysis(bound, traced=False, log=False)
        launch(bound, queue)

    make_error = KernelError.__init__

    def noted_error(self, *args, **kwargs):
        make_error(self, *args, **kwargs)
        note_findings(self.findings)

    def noted_source(self, *args, **kwargs):
        make_source(self, *args, **kwargs)
        note("source", program=program_of(self._module))

    tracing.analyse, launches.launch, kernels._Source.__init__ = noted_analysis, noted_launch, noted_source
    KernelError.__init__ = noted_error


start_audit()
del start_audit
