name: Check the answers

"on": [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      WARPLAB_COMPILER: {{ compiler }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Warplab
        id: install
        run: python -m pip install --constraint {{ folder }}/constraints.txt {{ extras }}{{ folder }}/{{ wheel }}
      {% if rivals %}
      - name: Leave the pinned compiler as the only one
        run: python -m pip uninstall --yes {{ rivals }}
      {% endif %}
      {% for task in tasks %}
      - name: "{{ task.id }} (worth {{ task.points | points }})"
        if: {{ "${{ !cancelled() && steps.install.outcome == 'success' }}" }}
        timeout-minutes: 3
        run: python -P -m warplab.classroom.autograder github {{ task.id }}
      {% endfor %}
