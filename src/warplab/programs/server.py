"""Answers a program's calls, keeps CUDA's error state, and judges what is left when the program ends."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from warplab.compiler.nvcc.log import BuildError, findings_of
from warplab.compiler.nvcc.sources import FileFinding
from warplab.english import plural
from warplab.findings import Finding, KernelError
from warplab.programs import crashes
from warplab.programs.calls import CALLS
from warplab.programs.calls.allocation import FREED_BY
from warplab.programs.child import ChildGone, RuntimeCall
from warplab.programs.context import Context, DeviceFault, HostThread
from warplab.programs.errors import LAUNCH_IN_BRACKETS, HostMistake, LaunchRefused, Stop, unsupported
from warplab.programs.runtime_library import plain_name
from warplab.runtime.errors import CUDARuntimeError
from warplab.runtime.queue_log import Operation, QueueLog

_NEEDS_NO_DEVICE = re.compile(r"__cuda|cudaGetDevice|cudaDeviceGetAttribute")


class Server:
    def __init__(self, context: Context, statuses: dict[str, int]) -> None:
        self._context, self._host_code, self._statuses = context, context.host_code, statuses
        self._threads: dict[int, HostThread] = defaultdict(HostThread)
        self._unchecked: dict[FileFinding, None] = {}
        self._checked: FileFinding | None = None  # the last failure that the program knows of

    def serve(self) -> bool:
        """Until the program ends; or, giving False, until it has to be stopped."""
        context = self._context
        try:
            for request in context.child.requests():
                context.child.answer(self._result_of(request))
        except ChildGone:
            return True
        except Stop as stop:
            if stop.finding:
                context.report(stop.finding, context.here)
        except BuildError as error:  # of a step that had been left until it was needed
            context.outcome.findings += findings_of(error.log, context.outcome.sources)
        except KernelError as error:
            for finding in error.findings:
                context.report(finding, context.here)
        return False

    def conclude(self) -> None:
        context, outcome = self._context, self._context.outcome
        # A failure that the program knew of is its own affair, unless it then gave up.
        failures = [*self._unchecked, *([self._checked] if self._checked and outcome.exit_code else [])]
        outcome.findings[:0] = {(each.file, each.line): each for each in failures}.values()
        if outcome.exit_code == 0:
            for _, work in [each for each in context.unheard if each[1].printed][:1]:
                message = (
                    f"what {work.call} printed is lost, because the program ended without waiting for it. "
                    "Call cudaDeviceSynchronize after the launch."
                )
                context.report(Finding("stream", "warning", None, message, "lost-output"), work.place)
        if outcome.succeeded:
            self._report_leaks()
        outcome.findings.sort(key=lambda finding: finding.severity != "error")
        outcome.launches, outcome.order = list(context.groups.values()), self._folded_order()

    def _result_of(self, request: RuntimeCall) -> int:
        context = self._context
        context.call, thread = plain_name(request.name), self._threads[request.thread]
        context.thread = thread
        context.here = None if context.call.startswith("__cudaReg") else self._host_code.innermost(request.frames)
        if context.call == "cudaHostAlloc" and self._host_code.mentions(context.here, "cudaMallocHost"):
            context.call = "cudaMallocHost"  # which CUDA's header turns into the other
        if context.call == "signal":
            number, address, *registers = request.arguments
            return crashes.survives(context, number, address, registers)
        if context.call in ("cudaGetLastError", "cudaPeekAtLastError"):
            return self._last_error(thread)
        if context.call not in CALLS:
            raise unsupported(context.call)
        status = ""
        try:
            if context.fault and not _NEEDS_NO_DEVICE.match(context.call):
                raise DeviceFault
            CALLS[context.call](context, request.arguments)
        except DeviceFault:
            status, thread.launching_from = context.fault, []
        except CUDARuntimeError as error:
            status = error.code
            self._note_failure(error, thread)
        if status and status != "cudaErrorNotReady":
            thread.last_error = status
        context.guards.update()
        return self._statuses[status or "cudaSuccess"]

    def _last_error(self, thread: HostThread) -> int:
        context = self._context
        status = context.fault or thread.last_error
        if status and thread.unchecked and not self._host_code.discards_result(context.here, context.call):
            for finding in thread.unchecked:
                self._unchecked.pop(finding, None)
            self._checked = replace(finding, message=str(finding.fields["fact"]))
        if context.call == "cudaGetLastError":
            thread.last_error, thread.unchecked = "", []
        return self._statuses[status or "cudaSuccess"]

    def _note_failure(self, error: CUDARuntimeError, thread: HostThread) -> None:
        context = self._context
        if isinstance(error, HostMistake):
            context.report(error.finding, context.here)
            return
        if isinstance(error, LaunchRefused):
            fact = f"the launch of {error.kernel} failed with {error.code}, so the kernel never ran: {error.reason}"
            finding = Finding("launch", "error", None, fact, error.cause, {"status": error.code, "fact": fact})
        else:
            fact = f"{context.call} failed with {error.code}: {error.reason}"
            finding = Finding("host", "error", None, fact, "failed-call", {"status": error.code, "fact": fact})
        if context.call == LAUNCH_IN_BRACKETS:
            advice = "Nothing checked for this: call cudaGetLastError after every launch."
        elif self._host_code.discards_result(context.here, context.call):
            advice = "Nothing checked for this: look at the status that every call returns."
        else:
            self._checked = FileFinding.at(context.here, finding)
            return
        unchecked = FileFinding.at(context.here, replace(finding, message=f"{fact} {advice}"))
        self._unchecked[unchecked] = None
        thread.unchecked.append(unchecked)

    def _report_leaks(self) -> None:
        by_line = defaultdict(list)
        for buffer in self._context.memory.live:
            by_line[buffer.made_at, buffer.kind].append(buffer)
        for (place, kind), buffers in by_line.items():
            size = sum(buffer.size for buffer in buffers)
            times = f", in {plural(len(buffers), 'allocation')}" * (len(buffers) > 1)
            message = (
                f"{kind} memory from this {buffers[0].made_by} is never freed, which leaks {plural(size, 'byte')}"
                f"{times}. Give it back with {FREED_BY[kind]} after its last use."
            )
            self._context.report(Finding("memory", "warning", None, message, "leak", {"bytes": size}), place)

    def _folded_order(self) -> QueueLog:
        """One operation for all that a line queues on a stream, but those in the first conflicts stay."""
        ordering = self._context.ordering
        log = ordering.log()
        conflicts = list(
            {(ordering.origins[c.first], ordering.origins[c.second]): c for c in log.conflicts[::-1]}.values()
        )
        troubled = {operation for conflict in conflicts for operation in (conflict.first, conflict.second)}
        counts: Counter[object] = Counter()
        kept: dict[object, Operation] = {}
        origin = None
        for operation in log.operations:
            origin = ordering.origins.get(operation, origin)  # a wait is known by the work that it follows
            key = operation if operation in troubled else (operation.stream, operation.name, origin)
            kept.setdefault(key, replace(operation, name="wait") if operation.kind == "wait" else operation)
            counts[key] += 1
        operations = tuple(
            replace(operation, name=f"{operation.name} ×{counts[key]:,}") if counts[key] > 1 else operation
            for key, operation in kept.items()
        )
        return QueueLog(operations, tuple(sorted(conflicts, key=lambda conflict: conflict.second.number)), ())
