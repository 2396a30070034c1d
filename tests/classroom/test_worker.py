"""An answer that explodes, or a worker that dies, costs one answer."""

import signal
import subprocess
import sys

import pytest

from warplab.classroom.answers import Answer, Work
from warplab.classroom.scoring import Scorer
from warplab.classroom.worker import OUT_OF_MEMORY, Caps, Stopped, Worker
from warplab.exercises.folder import find

ADD, SUM = find("vector-add").solution, find("block-sum").solution
TEMPLATES = """
template <int N, long long K> struct Tree {
    static const int size = Tree<N - 1, 2 * K>::size ^ Tree<N - 1, 2 * K + 1>::size;
};
template <long long K> struct Tree<0, K> { static const int size = 1; };
__device__ int size = Tree<40, 1>::size;
"""


@pytest.fixture(scope="module")
def worker(assignment):
    worker = Worker(assignment, Caps(seconds=2, megabytes=400), pictures=False)
    yield worker
    worker.close()


def test_a_template_explosion_is_stopped_and_flagged_and_the_next_answer_is_graded(assignment, worker):
    work = Work({"vector-add": Answer(TEMPLATES + ADD, "a.cu", ""), "block-sum": Answer(SUM, "b.cu", "")})
    exploded, following = Scorer(assignment, worker).marks(work, worker)
    assert (exploded.points, exploded.status, following.points) == (0, "stopped", 6)
    assert "stopped by the clock" in exploded.doubt or "400 MB" in exploded.doubt


@pytest.mark.parametrize("array", ["[1 << 28] = {1}", "[15 << 20]"], ids=["in the compiler", "in the simulator"])
def test_memory_is_capped(assignment, array):
    source = f"__device__ float big{array};" + ADD.replace("c[i] =", "c[i] = big[i] =")
    worker = Worker(assignment, Caps(megabytes=200), pictures=False)
    with pytest.raises(Stopped, match="more than 200 MB"):
        worker.check("vector-add", source)


@pytest.mark.parametrize(("megabytes", "status"), [(5, 0), (150, OUT_OF_MEMORY)])
def test_memory_is_watched_where_it_cannot_be_capped(megabytes, status):
    program = f"""if True:
        import sys, time
        from warplab.classroom import worker
        worker._watch_memory(50 * 2 ** (20 if sys.platform == "darwin" else 10))
        held = b"x" * ({megabytes} * 2**20)
        time.sleep({10 if status else 0.2})
    """
    # Through a shell's fork, since Linux hands a parent's peak on to the program that it starts.
    assert subprocess.run(["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-c", program]).returncode == status


def test_a_long_run_is_stopped_by_the_clock(assignment):
    worker = Worker(assignment, Caps(seconds=0.5), pictures=False)
    slow = ADD.replace("if (i < n) {", "for (int k = 0; k < 3; ++k) for (i = 0; i < n; ++i) { __syncthreads();")
    with pytest.raises(Stopped, match="stopped by the clock"):
        worker.check("vector-add", slow)


def test_no_answer_pays_for_a_worker_that_had_died(worker):
    assert worker.check("vector-add", ADD).passed
    worker._process.send_signal(signal.SIGSEGV)
    assert worker.check("vector-add", ADD).passed
