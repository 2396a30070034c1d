import pytest

from warplab.compiler.nvcc.toolkit import whats_missing


@pytest.fixture(scope="session")
def nvcc():
    for problem, _ in whats_missing():
        pytest.skip(problem)
